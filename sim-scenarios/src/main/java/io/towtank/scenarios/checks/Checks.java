package io.towtank.scenarios.checks;

import io.towtank.core.manifest.Input;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.core.schema.ValueType;
import io.towtank.core.text.Words;
import java.util.List;

/** Every kind of check, by the key that introduces it. */
public final class Checks {
    private static final List<CheckKind> KINDS = List.of(
            DeschedulerCheck.LOOPS,
            DeschedulerCheck.WOULD_EVICT,
            DowntimeCheck.KIND,
            EventsCheck.KIND,
            FieldCheck.KIND,
            ExistsCheck.KIND,
            ObjectsCheck.NODES,
            ObjectsCheck.PODS,
            OscillationsCheck.KIND,
            PendingCheck.KIND,
            ReadyPodsCheck.KIND,
            RejectionsCheck.KIND,
            SkewCheck.KIND);

    private static final List<String> KEYS =
            KINDS.stream().map(CheckKind::key).distinct().sorted().toList();
    private static final Form FROM = Form.EMPTY.field(
            "from", Types.DURATION, "0s", "It is not asked before this time, and earlier downtime does not count.");

    public static final ValueType TYPE = ReadyMade.TYPE
            .or(KINDS.stream().map(kind -> kind.form().and(FROM)).toArray(ValueType[]::new))
            .named("check");

    private Checks() {}

    public static Check read(Input check) {
        String key = keyOf(check);
        return key.equals("object") && check.has("exists")
                ? ExistsCheck.KIND.read(check)
                : KINDS.stream()
                        .filter(kind -> kind.key().equals(key))
                        .findFirst()
                        .orElseThrow()
                        .read(check);
    }

    /** The key that says what kind of check it is. */
    public static String keyOf(Input check) {
        List<String> keys = check.fields().keys();
        for (String key : keys) {
            if (KEYS.contains(key)) {
                return key;
            }
        }
        for (String key : keys) {
            if (Words.nearest(key, KEYS) != null) {
                throw check.get(key).error(Words.unknown("check", key, KEYS));
            }
        }
        throw check.error("a check needs one of " + String.join(", ", KEYS));
    }
}
