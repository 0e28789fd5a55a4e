package io.towtank.core.manifest.reader;

import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.manifest.Document;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Times;
import io.towtank.core.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Checks objects against the types of their fields, as the API server does when it decodes them. An instance remembers
 * the parts that it has checked, so use one for a batch of objects, on one thread.
 */
public final class Schema {
    public static final String UNKNOWN_FIELD = "unknown-field";

    private final Map<String, Map<String, FieldType>> kinds = new HashMap<>();

    private final Memo<Fields, FieldType> checked = new Memo<>();
    private final Memo<String, FieldType> validTexts = new Memo<>();

    public Schema() {}

    /** Whether that {@code apiVersion} is of a group that Kubernetes itself does not serve. */
    public static boolean isCustom(String apiVersion) {
        String group = Kind.groupOf(apiVersion);
        return Kind.builtIn().stream().noneMatch(kind -> kind.group().equals(group));
    }

    /**
     * Checks a whole object. Of a kind without a known schema, only the metadata is checked.
     *
     * @return its unknown fields, each as an exception with the field's path
     * @throws BadInputException with the path of the first value that does not fit its field; its message
     *     may quote that value
     */
    public List<BadInputException> check(Fields object) {
        FieldType type = kinds.computeIfAbsent(object.string("apiVersion", ""), version -> new HashMap<>())
                .computeIfAbsent(
                        object.string("kind", ""), kind -> FieldType.ofKind(object.string("apiVersion", ""), kind));
        List<BadInputException> unknown = new ArrayList<>(0);
        checkFields(object, type, unknown);
        return unknown;
    }

    /** As {@link #check(Fields)}, but errors and warnings name their position in the file. */
    public void check(Document document, Reporter reporter) {
        try {
            for (BadInputException unknown : check(document.content())) {
                reporter.report(unknownField(document, unknown));
            }
        } catch (BadInputException problem) {
            throw document.locate(problem);
        }
    }

    public static Diagnostic unknownField(Document document, BadInputException unknown) {
        return Diagnostic.mistake(UNKNOWN_FIELD, unknown.problem())
                .at(document.locator().locate(unknown.field()));
    }

    private void checkValue(Object value, FieldType type, List<BadInputException> unknown) {
        switch (type.category()) {
            case STRING -> {
                if (value instanceof Number || value instanceof Boolean) {
                    throw new BadInputException(
                            Fields.mismatch("a string", value).problem() + "; put it in quotes");
                }
                expect(value instanceof String, "a string", value);
            }
            case BOOLEAN -> expect(value instanceof Boolean, "true or false", value);
            case LONG -> expect(value instanceof Long, "a whole number", value);
            case INT -> {
                expect(value instanceof Long, "a whole number", value);
                expect(isInt(value), "a number that fits in 32 bits", value);
            }
            case INT_OR_STRING -> expect(value instanceof String || isInt(value), "a whole number or a string", value);
            case QUANTITY, TIME -> checkFormat(value, type);
            case LIST -> {
                expect(value instanceof List, "a list", value);
                List<?> list = (List<?>) value;
                for (int i = 0; i < list.size(); i++) {
                    checkUnder("", i, list.get(i), type.element(), unknown);
                }
            }
            case MAP, OBJECT -> {
                expect(value instanceof Fields, "an object", value);
                Fields fields = (Fields) value;
                if (!type.equals(checked.get(fields))) {
                    checkFields(fields, type, unknown);
                    checked.put(fields, type);
                }
            }
            case ANY -> {}
        }
    }

    private void checkFormat(Object value, FieldType type) {
        if (value instanceof String text && type.equals(validTexts.get(text))) {
            return;
        }
        if (type.category() == FieldType.Category.QUANTITY) {
            Quantity.parse(value);
        } else {
            expect(value instanceof String, "a timestamp such as 2025-01-01T00:00:00Z", value);
            Times.parse((String) value);
        }
        if (value instanceof String text) {
            validTexts.put(text, type);
        }
    }

    private void checkFields(Fields fields, FieldType type, List<BadInputException> unknown) {
        for (int i = 0; i < fields.size(); i++) {
            String key = fields.keyAt(i);
            FieldType inner = type.field(key);
            if (inner != null) {
                checkUnder(key, -1, fields.valueAt(i), inner, unknown);
            } else if (unknown.size() < Limits.WARNINGS_OF_AN_OBJECT) {
                String advice = Words.hint(key, type.fieldNames());
                unknown.add(new BadInputException("unknown field \"" + key + "\"" + advice).under(key));
            }
        }
    }

    /** Checks the value of a key, or of a list's index. Paths are built only for errors. */
    private void checkUnder(String key, int index, Object value, FieldType type, List<BadInputException> unknown) {
        int known = unknown.size();
        try {
            if (!Fields.NULL.equals(value)) {
                checkValue(value, type, unknown);
            }
        } catch (BadInputException problem) {
            throw problem.under(index < 0 ? key : "[" + index + "]");
        }
        for (int i = known; i < unknown.size(); i++) {
            unknown.set(i, unknown.get(i).under(index < 0 ? key : "[" + index + "]"));
        }
    }

    private static boolean isInt(Object value) {
        return value instanceof Long whole && whole == whole.intValue();
    }

    private static void expect(boolean holds, String expected, Object found) {
        if (!holds) {
            throw Fields.mismatch(expected, found);
        }
    }
}
