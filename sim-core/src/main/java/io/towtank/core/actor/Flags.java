package io.towtank.core.actor;

import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Fields;
import io.towtank.core.text.Words;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** A real component's command-line flags, each written as a string, a number or a boolean. */
public final class Flags {
    private static final Gap FLAG = new Gap(
            "component-flag",
            "A flag of the controllers or the autoscaler that changes their decisions is set, and is not modelled.");

    private final Input input;
    private final Set<String> asked = new LinkedHashSet<>();

    public Flags(Input input) {
        this.input = input;
    }

    /** The flag as it was written, which may be absent. */
    public Input get(String name) {
        asked.add(name);
        return input.get(name);
    }

    public String string(String name, String otherwise) {
        return get(name).or(otherwise, Input::text);
    }

    /** The values of a flag that may be repeated, written as a list or alone. */
    public List<String> strings(String name) {
        Input flag = get(name);
        return flag.isList()
                ? flag.elements().stream().map(Input::text).toList()
                : flag.or(List.of(), one -> List.of(one.text()));
    }

    /** In nanoseconds. */
    public long duration(String name, long otherwise) {
        return get(name).or(otherwise, Input::duration);
    }

    public int integer(String name, int otherwise) {
        return get(name).or(otherwise, flag -> Integer.parseInt(matching(flag, "[+-]?\\d{1,9}", "a whole number")));
    }

    public double decimal(String name, double otherwise) {
        String number = "[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,2})?";
        return get(name).or(otherwise, flag -> Double.parseDouble(matching(flag, number, "a number")));
    }

    public boolean bool(String name, boolean otherwise) {
        String yes = "1|t|T|true|True|TRUE";
        return get(name)
                .or(
                        otherwise,
                        flag -> matching(flag, yes + "|0|f|F|false|False|FALSE", "true or false")
                                .matches(yes));
    }

    /**
     * Deals with the flags that nobody has asked for: one that the real component knows is reported, and any other is
     * refused.
     *
     * @param decisive matches the flags that change what the real component decides, which are gaps
     */
    public void refuseOthers(Collection<String> notModelled, Pattern decisive, Reporter reporter) {
        Set<String> known = new LinkedHashSet<>(asked);
        known.addAll(notModelled);
        input.entries().forEach((name, flag) -> {
            if (!known.contains(name)) {
                throw flag.error(Words.unknown("flag", name, known));
            }
            if (!asked.contains(name)) {
                String text = "the flag " + name + " is not modelled, and has no effect";
                Diagnostic told = decisive.matcher(name).matches()
                        ? FLAG.everywhere(text)
                        : Diagnostic.finding("ignored-flag", text);
                reporter.report(told.at(flag.position()));
            }
        });
    }

    private static String matching(Input flag, String pattern, String expected) {
        if (!flag.text().matches(pattern)) {
            throw flag.error(Fields.mismatch(expected, flag.value()).problem());
        }
        return flag.text();
    }
}
