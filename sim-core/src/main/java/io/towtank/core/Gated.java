package io.towtank.core;

import io.towtank.core.engine.loop.EventLoop;
import io.towtank.core.engine.loop.Gate;
import io.towtank.core.journal.Journal;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** How a simulation runs, and hands out its parts, behind a {@link Gate}. */
record Gated(Gate gate, EventLoop loop, Journal journal) {
    /** The condition is asked outside the gate, since it may well ask through a client. */
    boolean runUntil(BooleanSupplier condition, long deadline) {
        long asked = -1;
        do {
            long last = gate.pass(journal::lastId);
            if (asked != last && condition.getAsBoolean()) {
                return true;
            }
            asked = last;
        } while (gate.pass(() -> step(deadline) || gate.holdAtEnd(false)));
        return condition.getAsBoolean();
    }

    boolean runUntilSettled(long deadline) {
        while (gate.pass(() -> loop.isSettled() ? gate.holdAtEnd(true) : step(deadline))) {
            // Each turn runs one timer, or waits a moment for the clients.
        }
        return gate.pass(loop::isSettled);
    }

    /** False once the clock is at the deadline, with nothing due. */
    private boolean step(long deadline) {
        long next = Math.min(loop.nextTime(), deadline);
        if ((next > loop.now() && gate.holdBefore(next)) || loop.runNext(deadline)) {
            return true;
        }
        loop.runUntil(deadline);
        return false;
    }

    /** The part with each of its methods behind the gate, if its type is an interface that a proxy can implement. */
    <T> T guard(Class<T> type, T part) {
        if (!type.isInterface() || type.isSealed() || !Modifier.isPublic(type.getModifiers())) {
            return part;
        }
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) ->
                        gate.pass(() -> invoke(part, method, arguments)).orElse(null)));
    }

    private static Optional<Object> invoke(Object part, Method method, Object[] arguments) {
        try {
            return Optional.ofNullable(method.invoke(part, arguments));
        } catch (InvocationTargetException | IllegalAccessException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException thrown ? thrown : new IllegalStateException(e);
        }
    }
}
