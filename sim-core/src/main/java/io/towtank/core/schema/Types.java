package io.towtank.core.schema;

import static io.towtank.core.schema.ValueType.ANY;

import java.util.List;

/** The types that many fields share. */
public final class Types {
    public static final String DURATION_SYNTAX = "(0|((\\d+\\.?\\d*|\\.\\d+)(ns|us|µs|μs|ms|s|m|h|d))+)";
    public static final String QUANTITY_SYNTAX = "\\+?(\\d+\\.?\\d*|\\.\\d+)([KMGTPE]i|[eE][+-]?\\d{1,2}|[numkMGTPE])?";

    public static final ValueType TEXT = ANY.with("type", "string");
    public static final ValueType NAME = TEXT.with("minLength", 1);
    public static final ValueType BOOLEAN = ANY.with("type", "boolean");
    public static final ValueType INTEGER = ANY.with("type", "integer");
    public static final ValueType NUMBER = ANY.with("type", "number");
    public static final ValueType OBJECT = ANY.with("type", "object");
    public static final ValueType COUNT = integer(0, Integer.MAX_VALUE);
    /** A text, or a number or boolean that is read as one. */
    public static final ValueType SCALAR = ANY.with("type", List.of("string", "number", "boolean"));

    public static final ValueType DURATION = text(DURATION_SYNTAX, "a duration such as 500ms, 30s, 1h30m or 7d")
            .or(exactly(0))
            .named("duration");
    public static final ValueType RANGE = text(
                    " *" + DURATION_SYNTAX + " *(\\.\\. *" + DURATION_SYNTAX + " *)?",
                    "a duration such as 30s, or a range such as 1s..3s")
            .or(exactly(0))
            .named("range");
    public static final ValueType QUANTITY =
            amount(QUANTITY_SYNTAX, "a quantity such as 500m, 2, 128Mi or 1G").named("quantity");
    public static final ValueType CURVE = amount(
                    "(" + QUANTITY_SYNTAX + "|(" + DURATION_SYNTAX + " *= *" + QUANTITY_SYNTAX + " *(, *(?=.)|$))+)",
                    "a quantity such as 300Mi, or points such as 0s=1Gi,2h=3Gi")
            .named("curve");
    public static final ValueType KIND_AND_NAME = text("[^/]+/[^/]+", "KIND/NAME, as in deployment/web");
    public static final ValueType CONDITION_STATUS =
            oneOf("True", "False", "Unknown").or(BOOLEAN);
    /** The name of a component. The schema offers those that it is made with. */
    public static final ValueType COMPONENT = TEXT.named("component");

    public static final ValueType MANIFEST = OBJECT.with("required", List.of("metadata"));

    public static final Form TAINT = Form.EMPTY
            .required("key", NAME, "The taint's key.")
            .field("value", TEXT, "The taint's value.")
            .required(
                    "effect",
                    oneOf("NoSchedule", "PreferNoSchedule", "NoExecute"),
                    "What it does to pods that do not tolerate it.");

    private Types() {}

    public static ValueType integer(long min, long max) {
        return INTEGER.with("minimum", min, "maximum", max);
    }

    public static ValueType oneOf(String... words) {
        return TEXT.with("enum", List.of(words));
    }

    public static ValueType exactly(Object value) {
        return ANY.with("const", value);
    }

    /** A text that matches the whole pattern. An editor says of any other that it expected this. */
    public static ValueType text(String pattern, String expected) {
        return TEXT.with("pattern", "^" + pattern + "$", "errorMessage", "Expected " + expected + ".");
    }

    private static ValueType amount(String pattern, String expected) {
        return text(" *" + pattern + " *", expected).with("type", List.of("string", "number"), "minimum", 0);
    }
}
