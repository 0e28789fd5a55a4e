package io.towtank.scenarios.operator;

import java.lang.reflect.Field;

/** Reaches the private fields in which fabric8 and the Java Operator SDK keep their threads and timers. */
final class Internals {
    private Internals() {}

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The caller knows the library's field.
    static <T> T get(Object owner, String name) {
        try {
            return (T) field(owner.getClass(), name).get(owner);
        } catch (ReflectiveOperationException e) {
            throw unsupported(owner.getClass(), name, e);
        }
    }

    static Object getStatic(Class<?> owner, String name) {
        try {
            return field(owner, name).get(null);
        } catch (ReflectiveOperationException e) {
            throw unsupported(owner, name, e);
        }
    }

    static void set(Object owner, String name, Object value) {
        try {
            field(owner.getClass(), name).set(owner, value);
        } catch (ReflectiveOperationException e) {
            throw unsupported(owner.getClass(), name, e);
        }
    }

    private static Field field(Class<?> owner, String name) throws NoSuchFieldException {
        for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    field.setAccessible(true);
                    return field;
                }
            }
        }
        throw new NoSuchFieldException(name);
    }

    private static IllegalStateException unsupported(Class<?> owner, String name, Exception cause) {
        return new IllegalStateException(
                "this release of " + owner.getName() + " cannot run in virtual time, as its field \"" + name
                        + "\" is out of reach. Towtank is tested with fabric8 7.9 and the Java Operator SDK 5.3",
                cause);
    }
}
