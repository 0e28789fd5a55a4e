package io.towtank.scenarios.operator;

import io.towtank.core.Simulation;
import io.towtank.core.actor.runtime.Attachments;
import io.towtank.core.journal.Entry;
import io.towtank.scenarios.server.clock.ClockGate;
import io.towtank.scenarios.server.cluster.ClusterBasics;
import io.towtank.scenarios.server.rest.Router;
import io.towtank.scenarios.server.rest.Storage;
import io.towtank.scenarios.server.rest.WatchCache;
import org.jspecify.annotations.Nullable;

/** The Kubernetes API without a socket. A simulation's operators share it, so that it knows who last wrote each field. */
final class OperatorApi {
    private final Router router;
    private @Nullable Entry lastEntry;

    private OperatorApi(Simulation simulation) {
        // This listener comes before the watch cache's, so a watch can tell which entry it is being sent.
        simulation.journal().subscribe(entry -> lastEntry = entry);
        Storage storage = new Storage(simulation);
        // The simulation is not given this gate, so the clock never waits.
        ClockGate gate = new ClockGate(storage::now);
        this.router = new Router(storage, new WatchCache(storage, gate), gate);
        ClusterBasics.of(storage).addForOperator();
    }

    static OperatorApi of(Simulation simulation) {
        return simulation
                .world()
                .service(Attachments.class)
                .computeIfAbsent(OperatorApi.class, () -> new OperatorApi(simulation));
    }

    Router router() {
        return router;
    }

    @Nullable
    Entry lastEntry() {
        return lastEntry;
    }
}
