package io.towtank.core.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An immutable JSON object, which keeps the order of its keys but ignores it when compared.
 *
 * <p>A value is a {@code String}, {@code Long}, {@code Double}, {@code Boolean}, {@code Fields}, an unmodifiable list
 * of values, or {@link #NULL}. The typed getters take a missing key and {@code NULL} alike, and throw {@link
 * BadInputException} for a value of another type.
 */
public final class Fields {
    public static final Fields EMPTY = new Fields(new String[0], new Object[0], 0);

    /** JSON's {@code null}, which in a patch removes a key. */
    public static final Object NULL = new Null();

    private final String[] keys;
    private final Object[] values;

    /** A Bloom filter of the keys. Most lookups are for an optional field that is absent, and end here. */
    private final int keyBits;

    private int hash;
    private @Nullable Decoded decoded;

    private record Null() {
        @Override
        public int hashCode() {
            return 0;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Null;
        }

        @Override
        public String toString() {
            return "null";
        }
    }

    private record Decoded(
            Class<?> type, Object value, @Nullable Decoded next) {}

    private Fields(String[] keys, Object[] values, int keyBits) {
        this.keyBits = keyBits;
        this.keys = keys;
        this.values = values;
    }

    /** An object of these keys and values, in turn. A Java {@code null} leaves its key out. */
    public static Fields of(@Nullable Object... keysAndValues) {
        Builder builder = new Builder(Math.max(1, keysAndValues.length / 2));
        for (int i = 0; i < keysAndValues.length; i += 2) {
            builder.put(String.valueOf(keysAndValues[i]), keysAndValues[i + 1]);
        }
        return builder.build();
    }

    /** A deep copy of a map. A Java {@code null} in it becomes {@link #NULL}. */
    public static Fields from(Map<?, ?> map) {
        Builder builder = builder();
        map.forEach((key, value) -> builder.put(String.valueOf(key), value == null ? NULL : value));
        return builder.build();
    }

    public static Builder builder() {
        return new Builder(8);
    }

    /** The number of keys, also of those whose value is {@link #NULL}. */
    public int size() {
        return keys.length;
    }

    public boolean isEmpty() {
        return keys.length == 0;
    }

    public List<String> keys() {
        return Collections.unmodifiableList(Arrays.asList(keys));
    }

    public String keyAt(int index) {
        return keys[index];
    }

    /** The value at that place, which may be {@link #NULL}. */
    public Object valueAt(int index) {
        return values[index];
    }

    /** The place of that key, or -1. */
    int indexOf(String key) {
        return (keyBits & bitOf(key)) == 0 ? -1 : indexOf(key, keys, keys.length);
    }

    private static int bitOf(String key) {
        return 1 << ((key.hashCode() * 0x9e3779b1) >>> 27);
    }

    @SuppressWarnings("ReferenceEquality") // Most keys are interned, so the first pass reads none of them.
    private static int indexOf(String key, String[] keys, int size) {
        for (int i = 0; i < size; i++) {
            if (keys[i] == key) {
                return i;
            }
        }
        int wanted = key.hashCode();
        for (int i = 0; i < size; i++) {
            if (keys[i].hashCode() == wanted && keys[i].equals(key)) {
                return i;
            }
        }
        return -1;
    }

    /** Visits the keys in order, also those whose value is {@link #NULL}. */
    public void forEach(BiConsumer<String, Object> action) {
        for (int i = 0; i < keys.length; i++) {
            action.accept(keys[i], values[i]);
        }
    }

    /** The value under that key; {@code null} if it is missing or {@link #NULL}. */
    public @Nullable Object get(String key) {
        int index = indexOf(key);
        return index < 0 || values[index] instanceof Null ? null : values[index];
    }

    /** Whether that key has a value other than {@link #NULL}. */
    public boolean has(String key) {
        return get(key) != null;
    }

    public @Nullable String string(String key) {
        Object value = get(key);
        if (value instanceof String text) {
            return text;
        }
        requireAbsent(key, value, "a string");
        return null;
    }

    public String string(String key, String otherwise) {
        String value = string(key);
        return value == null ? otherwise : value;
    }

    public @Nullable Long number(String key) {
        Object value = get(key);
        if (value instanceof Long whole) {
            return whole;
        }
        requireAbsent(key, value, "a whole number");
        return null;
    }

    public long number(String key, long otherwise) {
        Long value = number(key);
        return value == null ? otherwise : value;
    }

    /** As {@link #number(String, long)}, but one that does not fit in 32 bits is refused. */
    public int integer(String key, int otherwise) {
        long value = number(key, otherwise);
        if (value != (int) value) {
            throw new BadInputException(value + " does not fit in 32 bits").under(key);
        }
        return (int) value;
    }

    public boolean bool(String key, boolean otherwise) {
        Object value = get(key);
        if (value instanceof Boolean flag) {
            return flag;
        }
        requireAbsent(key, value, "true or false");
        return otherwise;
    }

    public long time(String key) {
        String text = string(key);
        try {
            return text == null ? Times.NEVER : Times.parse(text);
        } catch (BadInputException e) {
            throw e.under(key);
        }
    }

    public Fields object(String key) {
        Object value = get(key);
        if (value instanceof Fields fields) {
            return fields;
        }
        requireAbsent(key, value, "an object");
        return EMPTY;
    }

    public List<?> list(String key) {
        Object value = get(key);
        if (value instanceof List<?> list) {
            return list;
        }
        requireAbsent(key, value, "a list");
        return List.of();
    }

    public List<Fields> objects(String key) {
        return listOf(key, Fields.class, "an object");
    }

    public List<String> strings(String key) {
        return listOf(key, String.class, "a string");
    }

    /** Decodes each object of the list under that key. A failure gains the path to its element. */
    public <T> List<T> objects(String key, Function<Fields, T> decoder) {
        List<Fields> elements = objects(key);
        if (elements.isEmpty()) {
            return List.of();
        }
        List<T> result = new ArrayList<>(elements.size());
        for (int i = 0; i < elements.size(); i++) {
            try {
                result.add(decoder.apply(elements.get(i)));
            } catch (BadInputException e) {
                throw e.under(key + "[" + result.size() + "]");
            }
        }
        return List.copyOf(result);
    }

    /** Decodes the object under that key, or an empty one. A failure gains the key in its path. */
    public <T> T object(String key, Function<Fields, T> decoder) {
        Fields value = object(key);
        try {
            return decoder.apply(value);
        } catch (BadInputException e) {
            throw e.under(key);
        }
    }

    /** A copy with that value, or for a Java {@code null} without that key. This same object if nothing changes. */
    public Fields with(String key, @Nullable Object value) {
        if (value == null) {
            return without(key);
        }
        Object frozen = freeze(value);
        int index = indexOf(key);
        if (index >= 0 && values[index].equals(frozen)) {
            return this;
        }
        String[] newKeys = keys;
        if (index < 0) {
            index = keys.length;
            newKeys = Arrays.copyOf(keys, index + 1);
            newKeys[index] = key;
        }
        Object[] newValues = Arrays.copyOf(values, newKeys.length);
        newValues[index] = frozen;
        return new Fields(newKeys, newValues, keyBits | bitOf(key));
    }

    /** As {@link #with}, but a zero value (0, false, or an empty text, list or object) removes the key. */
    public Fields withUnlessZero(String key, @Nullable Object value) {
        return with(key, isZero(value) ? null : value);
    }

    public Fields withDefault(String key, Object value) {
        return has(key) ? this : with(key, value);
    }

    /** A copy without that key. This same object if it has none. */
    public Fields without(String key) {
        int index = indexOf(key);
        if (index < 0) {
            return this;
        }
        String[] newKeys = Arrays.copyOf(keys, keys.length - 1);
        Object[] newValues = Arrays.copyOf(values, keys.length - 1);
        System.arraycopy(keys, index + 1, newKeys, index, newKeys.length - index);
        System.arraycopy(values, index + 1, newValues, index, newKeys.length - index);
        return newKeys.length == 0 ? EMPTY : new Fields(newKeys, newValues, keyBits);
    }

    public Fields without(List<String> removed) {
        Fields result = this;
        for (String key : removed) {
            result = result.without(key);
        }
        return result;
    }

    /** A copy in which the object under that key, or an empty one, is changed. */
    public Fields edit(String key, UnaryOperator<Fields> change) {
        return with(key, object(key, change));
    }

    /**
     * What the decoder makes of this object, worked out once for each type. The decoder must depend on nothing else, and
     * give an immutable value: simulations on other threads may share it.
     */
    public <T> T decoded(Class<T> type, Function<Fields, T> decoder) {
        Decoded known = decoded;
        for (Decoded each = known; each != null; each = each.next()) {
            if (each.type() == type) {
                return type.cast(each.value());
            }
        }
        T value = decoder.apply(this);
        if (!isEmpty()) {
            decoded = new Decoded(type, value, decoded);
        }
        return value;
    }

    /** A deep, modifiable copy made of the JDK's maps and lists. */
    public Map<String, @Nullable Object> toMap() {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        forEach((key, value) -> map.put(key, thaw(value)));
        return map;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (this == other) {
            return true;
        }
        if (!(other instanceof Fields that)
                || keys.length != that.keys.length
                || (hash != 0 && that.hash != 0 && hash != that.hash)) {
            return false;
        }
        for (int i = 0; i < keys.length; i++) {
            int index = keys[i].equals(that.keys[i]) ? i : that.indexOf(keys[i]);
            if (index < 0 || !values[i].equals(that.values[index])) {
                return false;
            }
        }
        return true;
    }

    /** Whether the two are equal but for the values under that key, if they have any. */
    public boolean equalsApartFrom(String key, Fields other) {
        int own = indexOf(key);
        if (keys.length - (own < 0 ? 0 : 1) != other.keys.length - (other.indexOf(key) < 0 ? 0 : 1)) {
            return false;
        }
        for (int i = 0; i < keys.length; i++) {
            int index = other.indexOf(keys[i]);
            if (i != own && (index < 0 || !values[i].equals(other.values[index]))) {
                return false;
            }
        }
        return true;
    }

    /** The same in every JVM. */
    @Override
    public int hashCode() {
        int sum = hash;
        if (sum == 0 && keys.length > 0) {
            for (int i = 0; i < keys.length; i++) {
                int entry = (keys[i].hashCode() * 31 + values[i].hashCode()) * 0x9e3779b1;
                sum += entry ^ (entry >>> 15);
            }
            hash = sum;
        }
        return sum;
    }

    @Override
    public String toString() {
        return toMap().toString();
    }

    private static void requireAbsent(String key, @Nullable Object value, String expected) {
        if (value != null) {
            throw mismatch(expected, value).under(key);
        }
    }

    @SuppressWarnings("unchecked") // Every element is checked, and the list cannot change.
    private <T> List<T> listOf(String key, Class<T> type, String expected) {
        List<?> list = list(key);
        for (int i = 0; i < list.size(); i++) {
            if (!type.isInstance(list.get(i))) {
                throw mismatch(expected, list.get(i)).under(key + "[" + i + "]");
            }
        }
        return (List<T>) list;
    }

    /** Returns the error for a value that is not of the expected type, such as "a string". */
    public static BadInputException mismatch(String expected, Object found) {
        String described = found instanceof Fields
                ? "an object"
                : found instanceof List ? "a list" : found instanceof String ? "\"" + found + "\"" : found.toString();
        return new BadInputException("expected " + expected + ", but found " + described);
    }

    private static boolean isZero(@Nullable Object value) {
        return value == null
                || (value instanceof String text && text.isEmpty())
                || (value instanceof Fields fields && fields.isEmpty())
                || (value instanceof Boolean flag && !flag)
                || (value instanceof Number number && number.doubleValue() == 0)
                || (value instanceof Collection<?> list && list.isEmpty());
    }

    private static Object freeze(@Nullable Object value) {
        if (value == null) {
            return NULL;
        }
        if (value instanceof String
                || value instanceof Fields
                || value instanceof Long
                || value instanceof Boolean
                || value instanceof Double
                || value instanceof Null) {
            return value;
        }
        if (value instanceof Integer || value instanceof Short || value instanceof Byte) {
            return ((Number) value).longValue();
        }
        if (value instanceof Number number) {
            return number.doubleValue();
        }
        if (value instanceof Collection<?> list) {
            return freezeList(list);
        }
        if (value instanceof Map<?, ?> map) {
            return from(map);
        }
        throw new IllegalArgumentException(
                "not a JSON value: " + value.getClass().getName());
    }

    private static List<?> freezeList(Collection<?> list) {
        Object[] elements = list.toArray();
        boolean same = true;
        for (int i = 0; i < elements.length; i++) {
            Object frozen = freeze(elements[i]);
            same &= frozen == elements[i];
            elements[i] = frozen;
        }
        return same ? List.copyOf(list) : List.of(elements);
    }

    private static @Nullable Object thaw(Object value) {
        if (value instanceof List<?> list) {
            List<@Nullable Object> copy = new ArrayList<>(list.size());
            list.forEach(element -> copy.add(thaw(element)));
            return copy;
        }
        return value instanceof Fields fields ? fields.toMap() : value instanceof Null ? null : value;
    }

    /** Collects keys and values. A key that comes again keeps its place and takes the new value. */
    public static final class Builder {
        private static final int MOST_KEYS_TO_SCAN = 32;

        private String[] keys;
        private Object[] values;
        private int keyBits;
        private int size;
        private @Nullable Map<String, Integer> places;

        private Builder(int capacity) {
            keys = new String[capacity];
            values = new Object[capacity];
        }

        /** Adds a value; a Java {@code null} adds nothing. */
        public Builder put(String key, @Nullable Object value) {
            if (value != null) {
                int place = placeOf(key);
                values[place] = freeze(value);
            }
            return this;
        }

        /** Adds a value unless it is a zero value, as Go's {@code omitempty} does. */
        public Builder putUnlessZero(String key, @Nullable Object value) {
            return isZero(value) ? this : put(key, value);
        }

        /** Adds a timestamp unless it is {@link Times#NEVER}. */
        public Builder putTime(String key, long time) {
            return time == Times.NEVER ? this : put(key, Times.format(time));
        }

        public Builder putAll(Fields fields) {
            for (int i = 0; i < fields.size(); i++) {
                int place = placeOf(fields.keys[i]);
                values[place] = fields.values[i];
            }
            return this;
        }

        public int size() {
            return size;
        }

        /** The object so far. The builder can go on. */
        public Fields build() {
            return size == 0 ? EMPTY : new Fields(Arrays.copyOf(keys, size), Arrays.copyOf(values, size), keyBits);
        }

        private int placeOf(String key) {
            if (size == MOST_KEYS_TO_SCAN && places == null) {
                places = new HashMap<>();
                for (int i = 0; i < size; i++) {
                    places.put(keys[i], i);
                }
            }
            if (places != null) {
                Integer known = places.putIfAbsent(key, size);
                if (known != null) {
                    return known;
                }
            } else if ((keyBits & bitOf(key)) != 0) {
                int known = indexOf(key, keys, size);
                if (known >= 0) {
                    return known;
                }
            }
            if (size == keys.length) {
                keys = Arrays.copyOf(keys, size * 2);
                values = Arrays.copyOf(values, size * 2);
            }
            keys[size] = key;
            keyBits |= bitOf(key);
            return size++;
        }
    }
}
