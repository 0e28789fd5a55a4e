package io.towtank.core.manifest;

import io.towtank.core.engine.Range;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Position;
import io.towtank.core.model.Quantity;
import io.towtank.core.text.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A value that a user wrote, or left out, with its position. Every reading method throws a {@link BadInputException} that
 * names the file, line and column; one without a fallback also throws when the value is absent.
 */
public final class Input {
    private final @Nullable Object value;
    private final String path;
    private final Document.Locator locator;

    Input(@Nullable Object value, String path, Document.Locator locator) {
        this.value = Fields.NULL.equals(value) ? null : value;
        this.path = path;
        this.locator = locator;
    }

    /** Fields that come from no file. Errors name the origin instead. */
    public static Input of(Fields fields, String origin) {
        return Document.of(fields, origin).input();
    }

    /** Whether it was written, and is not {@code null}. */
    public boolean isPresent() {
        return value != null;
    }

    public boolean isObject() {
        return value instanceof Fields;
    }

    public boolean isList() {
        return value instanceof List;
    }

    /** The value as {@link Fields} holds it. */
    public Object value() {
        if (value == null) {
            throw error("is required");
        }
        return value;
    }

    /** The path from the document, such as {@code spec.steps[2].at}. */
    public String path() {
        return path;
    }

    /** The position of this value, or of its nearest ancestor when it is absent. */
    public Position position() {
        return locator.locate(path);
    }

    /** An error at this value, to throw or to use as the text of a warning. */
    public BadInputException error(String problem) {
        return new BadInputException(position(), problem).under(path);
    }

    /** Runs a parser, and adds this value's position to any error that it throws. */
    public <T> T parsed(Supplier<T> parser) {
        try {
            return parser.get();
        } catch (BadInputException e) {
            if (e.position() != null) {
                throw e;
            }
            BadInputException inside = e.under(path);
            throw inside.at(locator.locate(inside.field()));
        }
    }

    /** This object; an empty one when it is absent. */
    public Fields fields() {
        return value == null ? Fields.EMPTY : as(Fields.class, "an object");
    }

    /** A field of this object, which may be absent. */
    public Input get(String key) {
        return new Input(fields().get(key), path.isEmpty() ? key : path + "." + key, locator);
    }

    /** Whether this object has that field, with a value other than {@code null}. */
    public boolean has(String key) {
        return fields().has(key);
    }

    /** This object without one field, for a reader that does not know it. */
    public Input without(String key) {
        return new Input(fields().without(key), path, locator);
    }

    /** This object's fields, in their order. */
    public Map<String, Input> entries() {
        Map<String, Input> entries = new LinkedHashMap<>();
        fields().keys().forEach(key -> entries.put(key, get(key)));
        return entries;
    }

    /** Refuses any field but these, and suggests the nearest. */
    public Input only(String... known) {
        return only("field", List.of(known));
    }

    /** Refuses any key but these. The message calls a key {@code what}, such as "flag" or "step". */
    public Input only(String what, Collection<String> known) {
        for (String key : fields().keys()) {
            if (!known.contains(key)) {
                throw new BadInputException(get(key).position(), Words.unknown(what, key, known))
                        .under(path)
                        .asUnknownField();
            }
        }
        return this;
    }

    /** This list's elements; none when it is absent. */
    public List<Input> elements() {
        List<?> list = value == null ? List.of() : as(List.class, "a list");
        List<Input> elements = new ArrayList<>(list.size());
        list.forEach(element -> elements.add(new Input(element, path + "[" + elements.size() + "]", locator)));
        return elements;
    }

    /** This object as a document of its own, which keeps its position. */
    public Document document() {
        Fields content = as(Fields.class, "an object");
        return new Document(
                content,
                inner -> locator.locate(inner.isEmpty() || path.isEmpty() ? path + inner : path + "." + inner));
    }

    /** Applies the reader to this value, or returns the fallback when it is absent. */
    public <T> T or(T otherwise, Function<Input, T> reader) {
        return value == null ? otherwise : reader.apply(this);
    }

    /** A string; a number or a boolean is refused. See {@link #text()}. */
    public String string() {
        return as(String.class, "a string");
    }

    public String string(String otherwise) {
        return value == null ? otherwise : string();
    }

    /** A string, number or boolean, as text. */
    public String text() {
        return isObject() || isList() ? string() : value().toString();
    }

    /** A list of strings; none when it is absent. */
    public List<String> strings() {
        return elements().stream().map(Input::string).toList();
    }

    public String oneOf(String what, Collection<String> known) {
        String word = string();
        if (!known.contains(word)) {
            throw error(Words.unknown(what, word, known));
        }
        return word;
    }

    public long number() {
        return as(Long.class, "a whole number");
    }

    /** A whole number between these bounds, both included. */
    public int integer(int min, int max) {
        long number = number();
        if (number < min || number > max) {
            throw error(number + " is " + (number < min ? "below the least, " + min : "above the most, " + max));
        }
        return (int) number;
    }

    public double decimal() {
        return as(Number.class, "a number").doubleValue();
    }

    /** A boolean; the string {@code "true"} is refused. */
    public boolean bool() {
        return as(Boolean.class, "true or false");
    }

    public boolean bool(boolean otherwise) {
        return value == null ? otherwise : bool();
    }

    /** A duration such as {@code 90s}, in nanoseconds. */
    public long duration() {
        return parsed(() -> Durations.parse(text()));
    }

    /** One duration, or two as in {@code 1s..3s}. */
    public Range range() {
        return parsed(() -> Durations.parseRange(text()));
    }

    /** An amount such as {@code 500m} or {@code 2Gi}, as a string or a number. */
    public Quantity quantity() {
        return parsed(() -> Quantity.parse(value()));
    }

    public Quantity nonNegativeQuantity() {
        Quantity amount = quantity();
        if (amount.signum() < 0) {
            throw error("must not be negative");
        }
        return amount;
    }

    /**
     * This object as a record whose components have its fields' names. Components may be strings, booleans, numbers,
     * enums, {@code Duration}, {@link Quantity}, {@code Selector}, {@link Fields}, {@code Input}, records, and a {@code
     * List}, {@code Map} or {@code Optional} of any of these. What is left out is zero, empty, or else {@code null}; an
     * unknown field is refused. An {@code IllegalArgumentException} of the record's constructor becomes an error at this value.
     */
    public <R extends Record> R bind(Class<R> type) {
        return RecordBinder.bind(this, type);
    }

    private <T> T as(Class<T> type, String expected) {
        Object present = value();
        if (!type.isInstance(present)) {
            throw error(Fields.mismatch(expected, present).problem());
        }
        return type.cast(present);
    }
}
