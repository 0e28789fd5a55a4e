package io.towtank.core.actor.internal;

import io.towtank.core.api.ApiServer;
import io.towtank.core.api.internal.Storage;
import io.towtank.core.api.internal.Store;
import io.towtank.core.engine.Timing;
import io.towtank.core.engine.internal.EventLoop;
import io.towtank.core.journal.internal.Recorder;
import java.util.HashMap;
import java.util.Map;

/** What all the actors of one simulation share. */
public record Shared(
        EventLoop loop,
        Timing timing,
        Recorder journal,
        Storage storage,
        ApiServer server,
        Warnings warnings,
        Map<Class<?>, Object> services) {

    public static Shared create(long seed, long startTime, Timing timing, int journalLimit) {
        EventLoop loop = new EventLoop(seed, startTime);
        Recorder journal = new Recorder(loop, journalLimit);
        Storage storage = new Storage(loop, journal);
        Warnings warnings = new Warnings();
        return new Shared(
                loop, timing, journal, storage, new Store(loop, storage, warnings), warnings, new HashMap<>());
    }

    public <S> S service(Class<S> type) {
        Object service = services.get(type);
        if (service == null) {
            throw new IllegalStateException("no component provides " + type.getName());
        }
        return type.cast(service);
    }
}
