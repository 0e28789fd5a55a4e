package io.towtank.core.actor.runtime;

import io.towtank.core.actor.Extension;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.admission.Admission;
import io.towtank.core.api.kinds.KindRegistry;
import io.towtank.core.api.references.References;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.api.server.Server;
import io.towtank.core.api.store.Storage;
import io.towtank.core.availability.Workloads;
import io.towtank.core.diagnostic.log.DiagnosticLog;
import io.towtank.core.engine.Timing;
import io.towtank.core.engine.loop.EventLoop;
import io.towtank.core.engine.loop.Holds;
import io.towtank.core.engine.loop.Hunt;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.recorder.Recorder;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What all the actors of one simulation share. */
public record Shared(
        EventLoop loop,
        Timing timing,
        @Nullable Hunt hunt,
        Recorder journal,
        Storage storage,
        ApiServer server,
        DiagnosticLog diagnostics,
        Map<Class<?>, Object> services) {

    public static Shared create(
            long seed, long startTime, Timing timing, boolean hunting, int journalLimit, List<Extension> extensions) {
        EventLoop loop = new EventLoop(seed, startTime);
        Recorder journal = new Recorder(loop, journalLimit);
        Storage storage = new Storage(loop, journal);
        DiagnosticLog diagnostics = new DiagnosticLog(() -> Duration.ofNanos(loop.now() - startTime));
        KindRegistry kinds = new KindRegistry(extensions, diagnostics);
        References references = new References(loop, storage);
        journal.subscribe(entry -> {
            if (entry instanceof Change change) {
                references.see(change);
            }
        });
        Server server = new Server(loop, storage, kinds, references, extensions, diagnostics);
        diagnostics.groupBy(key -> Workloads.of(server, key));
        Hunt hunt = hunting ? new Hunt(seed) : null;
        Map<Class<?>, Object> services = new HashMap<>();
        services.put(Recorder.class, journal);
        services.put(Attachments.class, new Attachments());
        services.put(Kinds.class, kinds);
        services.put(Admission.class, server.admission());
        services.put(References.class, references);
        services.put(Holds.class, hunt == null ? (Holds) List::of : hunt);
        return new Shared(loop, timing, hunt, journal, storage, server, diagnostics, services);
    }

    public <S> S service(Class<S> type) {
        Object service = services.get(type);
        if (service == null) {
            throw new IllegalStateException("no component provides " + type.getName());
        }
        return type.cast(service);
    }
}
