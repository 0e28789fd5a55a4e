package io.towtank.core.kubelet;

import io.towtank.core.manifest.Input;
import io.towtank.core.model.Times;
import java.time.Duration;

/**
 * A time in which the cloud has no machines to give.
 *
 * @param nodeGroup empty for every group
 * @param zone empty for every zone
 * @param silent whether requests are accepted and never delivered, instead of being refused at once
 */
public record Stockout(String nodeGroup, String zone, Duration duration, boolean silent) {
    /** Reads {@code {nodeGroup, zone, for, silent}}. Without {@code for} it never ends. */
    public static Stockout of(Input input) {
        input.only("nodeGroup", "zone", "for", "silent");
        if (!input.has("nodeGroup") && !input.has("zone")) {
            throw input.error("needs a nodeGroup or a zone");
        }
        return new Stockout(
                input.get("nodeGroup").string(""),
                input.get("zone").or("", Input::text),
                Duration.ofNanos(input.get("for").or(Times.seconds(Long.MAX_VALUE), Input::duration)),
                input.get("silent").bool(false));
    }

    boolean covers(String group, String inZone) {
        return (nodeGroup.isEmpty() || nodeGroup.equals(group)) && (zone.isEmpty() || zone.equals(inZone));
    }
}
