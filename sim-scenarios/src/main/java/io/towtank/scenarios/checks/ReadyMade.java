package io.towtank.scenarios.checks;

import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Fields;
import io.towtank.core.schema.Types;
import io.towtank.core.schema.ValueType;
import io.towtank.core.text.Words;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks that are given in a word, such as {@code no-rejections}. */
public final class ReadyMade {
    private static final List<String> EXAMPLES = List.of(
            "no-downtime",
            "no-rejections",
            "no-eviction-loops",
            "no-oscillations",
            "max-pending=2m",
            "min-ready=deployment/web:2");

    public static final List<String> NAMES =
            EXAMPLES.stream().map(example -> example.split("=", 2)[0]).toList();

    static final ValueType TYPE = Types.text(
                    "(no-(downtime|rejections|eviction-loops|oscillations)|max-pending=" + Types.DURATION_SYNTAX
                            + "|min-ready=\\w+/([^/]+/)?[^/:]+:0*[1-9]\\d*)",
                    "a check, or one of " + String.join(", ", EXAMPLES))
            .with("description", "A check in one word.", "examples", EXAMPLES);

    private static final Pattern WORKLOAD = Pattern.compile("(\\w+)/(?:([^/]+)/)?([^/:]+):(\\d{1,9})");

    private ReadyMade() {}

    /** The check that a word stands for, in the word's place. Anything but a word is given back. */
    public static Input spelledOut(Input input) {
        if (!(input.value() instanceof String text)) {
            return input;
        }
        int sign = text.indexOf('=');
        String name = sign < 0 ? text : text.substring(0, sign);
        String value = text.substring(sign + 1);
        Fields check =
                switch (name) {
                    case "no-downtime" -> Fields.of("downtime", DowntimeCheck.ALL, "max", "0s");
                    case "no-rejections" -> none("rejections");
                    case "no-eviction-loops" -> none("evictionLoops");
                    case "no-oscillations" -> none("oscillations");
                    case "max-pending" -> Fields.of("pending", Fields.EMPTY, "max", value);
                    case "min-ready" -> minReady(value, input);
                    default -> throw input.error(Words.unknown("invariant", name, NAMES));
                };
        if (name.startsWith("no-") != (sign < 0)) {
            throw input.error(name + (sign < 0 ? " needs a value, as in max-pending=2m" : " takes no value"));
        }
        return new Document(check, path -> input.position()).input();
    }

    private static Fields none(String check) {
        return Fields.of(check, Fields.EMPTY, "count", 0);
    }

    private static Fields minReady(String value, Input input) {
        Matcher parts = WORKLOAD.matcher(value);
        if (!parts.matches()) {
            throw input.error("min-ready takes KIND/NAME:N or KIND/NAMESPACE/NAME:N, as in min-ready=deployment/web:2");
        }
        return Fields.of("readyPods", parts.group(1) + "/" + parts.group(3), "min", Long.valueOf(parts.group(4)))
                .with("namespace", parts.group(2));
    }
}
