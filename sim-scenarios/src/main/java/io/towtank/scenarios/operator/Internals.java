package io.towtank.scenarios.operator;

import java.lang.reflect.Field;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reaches the private fields in which fabric8 and the Java Operator SDK keep their threads and timers. */
final class Internals {
    private Internals() {}

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The caller knows the library's field.
    static <T> T get(Object owner, String name) {
        return (T) Objects.requireNonNull(read(field(owner.getClass(), name), owner));
    }

    static Object getStatic(Class<?> owner, String name) {
        return Objects.requireNonNull(read(field(owner, name), null));
    }

    static boolean holds(Object owner, String name, Class<?> type) {
        return type.isInstance(read(field(owner.getClass(), name), owner));
    }

    static @Nullable Object read(Field field, @Nullable Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw unsupported(field.getDeclaringClass(), field.getName(), e);
        }
    }

    static void set(Object owner, String name, Object value) {
        try {
            field(owner.getClass(), name).set(owner, value);
        } catch (IllegalAccessException e) {
            throw unsupported(owner.getClass(), name, e);
        }
    }

    private static Field field(Class<?> owner, String name) {
        for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    field.setAccessible(true);
                    return field;
                }
            }
        }
        throw unsupported(owner, name, null);
    }

    private static IllegalStateException unsupported(Class<?> owner, String name, @Nullable Exception cause) {
        return new IllegalStateException(
                "this release of " + owner.getName() + " cannot run in virtual time, as its field \"" + name
                        + "\" is out of reach",
                cause);
    }
}
