package io.towtank.core.actor;

import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Times;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.core.schema.ValueType;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A real component's command-line flags, each written as a string, a number or a boolean. Reading a flag declares it,
 * with a sentence for editors.
 */
public final class Flags {
    private static final Gap FLAG = new Gap(
            "component-flag",
            "A flag of the controllers or the autoscaler that changes their decisions is set, and is not modelled.");

    private static final String WHOLE = "[+-]?\\d{1,9}";
    private static final String DECIMAL = "[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,2})?";
    private static final String TRUE = "1|t|T|true|True|TRUE";
    private static final String BOOLEAN = TRUE + "|0|f|F|false|False|FALSE";
    private static final int MOST = 999_999_999;

    private final Input input;
    private final Map<String, Supplier<Form>> declared = new LinkedHashMap<>();

    public Flags(Input input) {
        this.input = input;
    }

    public Input get(String name) {
        return input.get(name);
    }

    /** Declares a flag that has a notation of its own. */
    public Input get(String name, ValueType type, Object otherwise, String description) {
        declared.put(name, () -> Form.EMPTY.field(name, type, otherwise, description));
        return input.get(name);
    }

    public String string(String name, String otherwise, String description) {
        return get(name, Types.SCALAR, otherwise, description).or(otherwise, Input::text);
    }

    /** The values of a flag that may be repeated, written as a list or alone. */
    public List<String> strings(String name, String description) {
        declared.put(name, () -> Form.EMPTY.field(name, Types.SCALAR.or(Types.SCALAR.list()), description));
        Input flag = input.get(name);
        return flag.isList()
                ? flag.elements().stream().map(Input::text).toList()
                : flag.or(List.of(), one -> List.of(one.text()));
    }

    public long duration(String name, long otherwise, String description) {
        return get(name, Types.DURATION, Durations.format(otherwise), description)
                .or(otherwise, Input::duration);
    }

    /** The time between two passes, in nanoseconds. */
    public long period(String name, long otherwise, String description) {
        Input flag = get(name, Types.DURATION.with("not", Types.exactly(0)), Durations.format(otherwise), description);
        long period = flag.or(otherwise, Input::duration);
        if (period < Times.MILLISECOND) {
            throw flag.error("must be at least 1ms");
        }
        return period;
    }

    public int integer(String name, int otherwise, String description) {
        return integer(name, -MOST, MOST, otherwise, description);
    }

    public int atLeast(String name, int least, int otherwise, String description) {
        return integer(name, least, MOST, otherwise, description);
    }

    public int integer(String name, int least, int most, int otherwise, String description) {
        ValueType type =
                Types.integer(least, most).with("type", List.of("integer", "string"), "pattern", "^" + WHOLE + "$");
        Input flag = get(name, type, otherwise, description);
        int value = flag.or(otherwise, given -> Integer.parseInt(matching(given, WHOLE, "a whole number")));
        if (value < least || value > most) {
            throw flag.error(
                    most < MOST
                            ? "must be between " + least + " and " + most
                            : least == 0 ? "must not be negative" : "must be at least " + least);
        }
        return value;
    }

    /** A number that is not negative. */
    public double decimal(String name, double otherwise, String description) {
        return decimal(name, 0, MOST, otherwise, description);
    }

    public double decimal(String name, double least, int most, double otherwise, String description) {
        ValueType type = ValueType.ANY.with(
                "type", List.of("number", "string"), "pattern", "^" + DECIMAL + "$", "minimum", least, "maximum", most);
        Input flag = get(name, type, otherwise, description);
        double value = flag.or(otherwise, given -> Double.parseDouble(matching(given, DECIMAL, "a number")));
        if (value < least || value > most) {
            throw flag.error(
                    least == 0 && value < 0 ? "must not be negative" : "must be between " + least + " and " + most);
        }
        return value;
    }

    public boolean bool(String name, boolean otherwise, String description) {
        ValueType written =
                Types.integer(0, 1).with("type", List.of("string", "integer"), "pattern", "^(" + BOOLEAN + ")$");
        return get(name, Types.BOOLEAN.or(written).named("booleanFlag"), otherwise, description)
                .or(otherwise, flag -> matching(flag, BOOLEAN, "true or false").matches(TRUE));
    }

    /**
     * Deals with the flags that nobody has read: one that the real component knows is reported, and any other is refused.
     *
     * @param decisive matches the flags that change what the real component decides, which are gaps
     */
    public void refuseOthers(Collection<String> upstream, Pattern decisive, Reporter reporter) {
        Set<String> known = new LinkedHashSet<>(declared.keySet());
        known.addAll(upstream);
        input.only("flag", known).entries().forEach((name, flag) -> {
            if (!declared.containsKey(name)) {
                String text = "the flag " + name + " is not modelled, and has no effect";
                Diagnostic told = decisive.matcher(name).matches()
                        ? FLAG.everywhere(text)
                        : Diagnostic.finding("ignored-flag", text);
                reporter.report(told.at(flag.position()));
            }
        });
    }

    /** The flags that have been read, and the real component's others. */
    public ValueType type(Collection<String> upstream) {
        String others = upstream.stream()
                .filter(name -> !declared.containsKey(name))
                .collect(Collectors.joining("|", "^(", ")$"));
        return declared.values().stream()
                .map(Supplier::get)
                .reduce(Form.EMPTY, Form::and)
                .with(
                        "patternProperties",
                        Fields.of(
                                others,
                                Fields.of("description", "The real component has this flag. It is not modelled.")));
    }

    private static String matching(Input flag, String pattern, String expected) {
        if (!flag.text().matches(pattern)) {
            throw flag.error(Fields.mismatch(expected, flag.value()).problem());
        }
        return flag.text();
    }
}
