package io.towtank.scenarios.rewind;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields that are not final, of all the objects of one class. */
final class SavedFields {
    /** Below this many objects, reflection alone costs less than compiling a comparison. */
    private static final int MANY = 1500;

    private final List<Object> owners = new ArrayList<>();
    private final Field[] followed;
    private final Field[] references;
    private final Field[] primitives;
    /** The values of one owner after another. */
    private final List<@Nullable Object> savedReferences = new ArrayList<>();

    private long[] savedBits = new long[0];
    private @Nullable FieldComparison comparison;

    SavedFields(Class<?> type) {
        List<Field> all = Stream.<Class<?>>iterate(type, Treatment::isOwn, Class::getSuperclass)
                .flatMap(declarer -> Stream.of(declarer.getDeclaredFields()))
                .filter(field -> !Modifier.isStatic(field.getModifiers()))
                .toList();
        all.forEach(field -> field.setAccessible(true));
        Predicate<Field> mutable = field -> !Modifier.isFinal(field.getModifiers());
        Predicate<Field> primitive = field -> field.getType().isPrimitive();
        followed = all.stream().filter(primitive.negate()).toArray(Field[]::new);
        references = Stream.of(followed).filter(mutable).toArray(Field[]::new);
        primitives = all.stream().filter(primitive.and(mutable)).toArray(Field[]::new);
    }

    /** Saves an object, and shows the listener what it refers to. */
    void add(Object owner, Consumer<@Nullable Object> listener) {
        int next = owners.size() * primitives.length;
        if (next + primitives.length > savedBits.length) {
            savedBits = Arrays.copyOf(savedBits, 2 * next + primitives.length);
        }
        if (references.length + primitives.length > 0) {
            owners.add(owner);
        }
        try {
            for (Field field : primitives) {
                savedBits[next++] = bits(field, owner);
            }
            for (Field field : references) {
                savedReferences.add(field.get(owner));
            }
            for (Field field : followed) {
                listener.accept(field.get(owner));
            }
        } catch (IllegalAccessException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    void restore() {
        try {
            if (comparison == null && owners.size() >= MANY) {
                comparison = new FieldComparison(references, savedReferences.toArray(), primitives, savedBits);
            }
            for (int i = 0; i < owners.size(); i++) {
                if (comparison == null || !comparison.isIntact(owners.get(i), i)) {
                    restore(owners.get(i), i * references.length, i * primitives.length);
                }
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    private void restore(Object owner, int firstReference, int firstPrimitive) throws IllegalAccessException {
        for (int i = 0; i < references.length; i++) {
            Object saved = savedReferences.get(firstReference + i);
            if (references[i].get(owner) != saved) {
                references[i].set(owner, saved);
            }
        }
        for (int i = 0; i < primitives.length; i++) {
            long saved = savedBits[firstPrimitive + i];
            if (bits(primitives[i], owner) != saved) {
                primitives[i].set(owner, boxed(primitives[i].getType(), saved));
            }
        }
    }

    private static long bits(Field field, Object owner) throws IllegalAccessException {
        Class<?> type = field.getType();
        if (type == boolean.class) {
            return field.getBoolean(owner) ? 1 : 0;
        }
        return type == double.class || type == float.class
                ? Double.doubleToRawLongBits(field.getDouble(owner))
                : field.getLong(owner);
    }

    private static Object boxed(Class<?> type, long bits) {
        return switch (type.getName()) {
            case "boolean" -> bits != 0;
            case "double" -> Double.longBitsToDouble(bits);
            case "float" -> (float) Double.longBitsToDouble(bits);
            case "int" -> (int) bits;
            case "short" -> (short) bits;
            case "char" -> (char) bits;
            case "byte" -> (byte) bits;
            default -> bits;
        };
    }
}
