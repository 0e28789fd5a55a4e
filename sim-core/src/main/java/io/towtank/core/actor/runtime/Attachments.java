package io.towtank.core.actor.runtime;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** The service that holds what is added to a simulation after it is built, and must exist only once in it. */
public final class Attachments {
    private final Map<Class<?>, Object> attached = new HashMap<>();

    /** The maker may attach something else. */
    public <T> T computeIfAbsent(Class<T> type, Supplier<T> maker) {
        if (!attached.containsKey(type)) {
            attached.put(type, maker.get());
        }
        return type.cast(attached.get(type));
    }
}
