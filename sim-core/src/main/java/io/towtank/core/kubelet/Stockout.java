package io.towtank.core.kubelet;

import io.towtank.core.manifest.Input;
import io.towtank.core.model.Times;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import java.time.Duration;

/**
 * A time in which the {@link Cloud} has no machines to give. Each method gives a changed copy.
 *
 * <pre>{@code cloud.add(Stockout.ofNodeGroup("spot").inZone("a").lasting(Duration.ofMinutes(30)))}</pre>
 */
public final class Stockout {
    public static final Form FORM = Form.EMPTY
            .field("nodeGroup", Types.TEXT, "The group. The default is every group.")
            .field("zone", Types.SCALAR, "The zone. The default is every zone.")
            .field("for", Types.DURATION, "How long it lasts. The default is for ever.")
            .field(
                    "silent",
                    Types.BOOLEAN,
                    false,
                    "Requests for nodes are accepted and never met, instead of being refused at once.")
            .atLeastOne("nodeGroup", "zone");

    private static final long ENDLESS = Times.seconds(Long.MAX_VALUE);

    private final String nodeGroup;
    private final String zone;
    private final long span;
    private final boolean silent;

    private Stockout(String nodeGroup, String zone, long span, boolean silent) {
        this.nodeGroup = nodeGroup;
        this.zone = zone;
        this.span = span;
        this.silent = silent;
    }

    /** One without an end, in which the requests for that group are refused at once. */
    public static Stockout ofNodeGroup(String name) {
        return new Stockout(name, "", ENDLESS, false);
    }

    /** One without an end, in which no group gets a machine in that zone. */
    public static Stockout ofZone(String name) {
        return new Stockout("", name, ENDLESS, false);
    }

    /** Reads a scenario's {@code {nodeGroup, zone, for, silent}}. */
    public static Stockout of(Input input) {
        FORM.check(input);
        if (!input.has("nodeGroup") && !input.has("zone")) {
            throw input.error("needs a nodeGroup or a zone");
        }
        return new Stockout(
                input.get("nodeGroup").string(""),
                input.get("zone").or("", Input::text),
                input.get("for").or(ENDLESS, Input::duration),
                input.get("silent").bool(false));
    }

    public Stockout inZone(String name) {
        return new Stockout(nodeGroup, name, span, silent);
    }

    public Stockout lasting(Duration time) {
        if (time.isNegative()) {
            throw new IllegalArgumentException("a stockout cannot last for " + time);
        }
        return new Stockout(nodeGroup, zone, Times.seconds(time.toSeconds()) + time.toNanosPart(), silent);
    }

    /** Requests are accepted and never delivered, instead of being refused at once. */
    public Stockout silently() {
        return new Stockout(nodeGroup, zone, span, true);
    }

    /** Empty for every group. */
    public String nodeGroup() {
        return nodeGroup;
    }

    /** Empty for every zone. */
    public String zone() {
        return zone;
    }

    /** Returns when it ends if it begins at that time, or {@link Times#FOREVER}. */
    public long endFrom(long start) {
        return span >= ENDLESS ? Times.FOREVER : start + span;
    }

    public boolean isSilent() {
        return silent;
    }
}
