package io.towtank.core;

import io.towtank.core.engine.loop.Gate;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Optional;

/** Makes each call to a service of a served simulation pass its {@link Gate}. */
final class GateProxy {
    private GateProxy() {}

    /** Returns the service itself if a proxy cannot implement its type. */
    static <T> T of(Gate gate, Class<T> type, T service) {
        if (!type.isInterface() || type.isSealed() || !Modifier.isPublic(type.getModifiers())) {
            return service;
        }
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) ->
                        gate.pass(() -> invoke(service, method, arguments)).orElse(null)));
    }

    private static Optional<Object> invoke(Object service, Method method, Object[] arguments) {
        try {
            return Optional.ofNullable(method.invoke(service, arguments));
        } catch (InvocationTargetException | IllegalAccessException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException thrown ? thrown : new IllegalStateException(e);
        }
    }
}
