package io.towtank.core.manifest;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Selector;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Fills a record from an {@link Input}. Jackson could, but would neither know the positions nor start as fast. */
final class RecordBinder {
    private RecordBinder() {}

    static <R> R bind(Input input, Class<R> type) {
        RecordComponent[] components = type.getRecordComponents();
        input.only(
                "field", Arrays.stream(components).map(RecordComponent::getName).toList());
        @Nullable Object[] arguments = new Object[components.length];
        Class<?>[] types = new Class<?>[components.length];
        for (int i = 0; i < components.length; i++) {
            arguments[i] = read(input.get(components[i].getName()), components[i].getGenericType());
            types[i] = components[i].getType();
        }
        try {
            Constructor<R> constructor = type.getDeclaredConstructor(types);
            constructor.setAccessible(true);
            return constructor.newInstance(arguments);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof BadInputException problem) {
                return input.parsed(() -> {
                    throw problem;
                });
            }
            if (e.getCause() instanceof IllegalArgumentException problem) {
                throw input.error(String.valueOf(problem.getMessage()));
            }
            throw new IllegalStateException("the constructor of " + type.getName() + " failed", e);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot make a " + type.getName(), e);
        }
    }

    private static @Nullable Object read(Input input, Type type) {
        if (type instanceof ParameterizedType generic) {
            return container(input, generic);
        }
        if (type == Input.class) {
            return input;
        }
        if (type == Fields.class) {
            return input.fields();
        }
        if (input.isPresent()) {
            return single(input, (Class<?>) type);
        }
        return type == boolean.class ? (Object) false : ((Class<?>) type).isPrimitive() ? (Object) 0 : null;
    }

    private static Object container(Input input, ParameterizedType type) {
        Type[] arguments = type.getActualTypeArguments();
        Type element = arguments[arguments.length - 1];
        if (type.getRawType() == Optional.class) {
            return input.isPresent() ? Optional.of(required(input, element)) : Optional.empty();
        }
        if (type.getRawType() == List.class) {
            return input.elements().stream()
                    .map(each -> required(each, element))
                    .toList();
        }
        if (type.getRawType() == Map.class) {
            Map<String, Object> map = new LinkedHashMap<>();
            input.entries().forEach((key, each) -> map.put(key, required(each, element)));
            return Collections.unmodifiableMap(map);
        }
        throw new IllegalStateException("cannot read a " + type.getTypeName());
    }

    private static Object required(Input input, Type type) {
        return type instanceof ParameterizedType generic ? container(input, generic) : single(input, (Class<?>) type);
    }

    private static Object single(Input input, Class<?> type) {
        if (type == String.class) {
            return input.string();
        } else if (type == boolean.class || type == Boolean.class) {
            return input.bool();
        } else if (type == int.class || type == Integer.class) {
            return input.integer(Integer.MIN_VALUE, Integer.MAX_VALUE);
        } else if (type == long.class || type == Long.class) {
            return input.number();
        } else if (type == double.class || type == Double.class) {
            return input.decimal();
        } else if (type == Duration.class) {
            return Duration.ofNanos(input.duration());
        } else if (type == Quantity.class) {
            return input.quantity();
        } else if (type == Selector.class) {
            return input.parsed(() ->
                    Selector.of(input.only("matchLabels", "matchExpressions").fields()));
        } else if (type == Fields.class) {
            return input.fields();
        } else if (type == Input.class) {
            return input;
        } else if (type.isEnum()) {
            List<String> words =
                    Arrays.stream(type.getEnumConstants()).map(Object::toString).toList();
            return type.getEnumConstants()[words.indexOf(input.oneOf("value", words))];
        } else if (type.isRecord()) {
            return bind(input, type);
        }
        throw new IllegalStateException("cannot read a " + type.getName());
    }
}
