package io.towtank.scenarios.rewind;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/** Compares all the fields of an object with their saved values in one call, which the JIT compiles to plain loads. */
final class FieldComparison {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

    /** It takes an object and its number. */
    private MethodHandle allSame = answer(true);

    /** The arrays hold the values of one object after another. */
    FieldComparison(Field[] references, @Nullable Object[] savedReferences, Field[] primitives, long[] savedBits)
            throws ReflectiveOperationException {
        for (int i = 0; i < references.length; i++) {
            require(LOOKUP.unreflectGetter(references[i]), Object.class, savedReferences, references.length, i);
        }
        for (int i = 0; i < primitives.length; i++) {
            require(bitsOf(primitives[i]), long.class, savedBits, primitives.length, i);
        }
    }

    private static MethodHandle bitsOf(Field field) throws ReflectiveOperationException {
        MethodHandle getter = LOOKUP.unreflectGetter(field);
        return field.getType() == double.class || field.getType() == float.class
                ? MethodHandles.filterReturnValue(
                        getter.asType(methodType(double.class, Object.class)),
                        LOOKUP.findStatic(Double.class, "doubleToRawLongBits", methodType(long.class, double.class)))
                : getter;
    }

    private void require(MethodHandle getter, Class<?> type, Object saved, int stride, int offset)
            throws ReflectiveOperationException {
        MethodHandle same = LOOKUP.findStatic(
                FieldComparison.class,
                "same",
                methodType(boolean.class, saved.getClass(), int.class, int.class, type, int.class));
        MethodHandle test = MethodHandles.filterArguments(
                MethodHandles.insertArguments(same, 0, saved, stride, offset),
                0,
                MethodHandles.explicitCastArguments(getter, methodType(type, Object.class)));
        allSame = MethodHandles.guardWithTest(test, allSame, answer(false));
    }

    private static MethodHandle answer(boolean value) {
        return MethodHandles.dropArguments(MethodHandles.constant(boolean.class, value), 0, Object.class, int.class);
    }

    static boolean same(@Nullable Object[] saved, int stride, int offset, @Nullable Object now, int number) {
        return now == saved[number * stride + offset];
    }

    static boolean same(long[] saved, int stride, int offset, long now, int number) {
        return now == saved[number * stride + offset];
    }

    boolean isIntact(Object owner, int number) {
        try {
            return (boolean) allSame.invokeExact(owner, number);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
