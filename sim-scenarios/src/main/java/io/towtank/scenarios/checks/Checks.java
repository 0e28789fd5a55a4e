package io.towtank.scenarios.checks;

import io.towtank.core.manifest.Input;
import io.towtank.core.text.Words;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** Every kind of check, by the key that introduces it. */
public final class Checks {
    private static final Map<String, Function<Input, Check>> READERS = Map.ofEntries(
            Map.entry("downtime", DowntimeCheck::read),
            Map.entry("events", EventsCheck::read),
            Map.entry("evictionLoops", DeschedulerCheck::loops),
            Map.entry("wouldEvict", DeschedulerCheck::wouldEvict),
            Map.entry("nodes", ObjectsCheck::nodes),
            Map.entry("object", check -> check.has("exists") ? ExistsCheck.read(check) : FieldCheck.read(check)),
            Map.entry("oscillations", OscillationsCheck::read),
            Map.entry("pending", PendingCheck::read),
            Map.entry("readyPods", ReadyPodsCheck::read),
            Map.entry("rejections", RejectionsCheck::read),
            Map.entry("pods", ObjectsCheck::pods),
            Map.entry("skew", SkewCheck::read));

    private Checks() {}

    public static Check read(Input check) {
        return Objects.requireNonNull(READERS.get(keyOf(check))).apply(check);
    }

    /** The key that says what kind of check it is. */
    public static String keyOf(Input check) {
        List<String> keys = check.fields().keys();
        for (String key : keys) {
            if (READERS.containsKey(key)) {
                return key;
            }
        }
        for (String key : keys) {
            if (Words.nearest(key, READERS.keySet()) != null) {
                throw check.get(key).error(Words.unknown("check", key, READERS.keySet()));
            }
        }
        throw check.error("a check needs one of "
                + String.join(", ", READERS.keySet().stream().sorted().toList()));
    }
}
