package io.towtank.scenarios.internal.checks;

import io.towtank.core.api.ApiServer;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.Entry;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Unstructured;
import io.towtank.scenarios.internal.targets.Names;
import io.towtank.scenarios.internal.targets.Roster;
import io.towtank.scenarios.internal.targets.Target;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code readyPods}: a workload has at least that many. As an invariant it waits for the workload to come up. */
record ReadyPodsCheck(Target workload, int min) implements Check {
    private static final List<Kind<?>> KINDS =
            List.of(Kind.DEPLOYMENT, Kind.STATEFUL_SET, Kind.DAEMON_SET, Kind.REPLICA_SET, Kind.REPLICATION_CONTROLLER);

    static Check read(Input check) {
        check.only("readyPods", "namespace", "min");
        return new ReadyPodsCheck(
                Target.named(check.get("readyPods"), check.get("namespace").string("")),
                check.get("min").integer(1, Integer.MAX_VALUE));
    }

    @Override
    public String expected() {
        return new Count(min, Long.MAX_VALUE).of("Ready pod") + " of " + workload.kind() + "/" + workload.name()
                + (workload.namespace().isEmpty() ? "" : " in " + workload.namespace());
    }

    @Override
    public Probe probe(Roster roster) {
        Key<?> key = workload.verify(roster, KINDS).key(workload.namespace(), workload.name());
        Floor floor = new Floor(roster, key);
        floor.adopt(roster.simulation().server().get(key));
        return floor;
    }

    private final class Floor implements Probe {
        private final Roster roster;
        private final ApiServer server;
        private final Key<?> key;
        private @Nullable Selector selector;
        private long ready;
        private boolean reached;

        Floor(Roster roster, Key<?> key) {
            this.roster = roster;
            this.server = roster.simulation().server();
            this.key = key;
        }

        /** A workload's selector never changes, so its pods are counted once, when it appears. */
        boolean adopt(@Nullable ApiObject object) {
            if (selector != null || !(object instanceof Unstructured found)) {
                return false;
            }
            selector = found.selector();
            return move(server.list(Kind.POD).stream().mapToInt(this::weight).sum());
        }

        @Override
        public boolean observe(Entry entry) {
            return entry instanceof Change change
                    && (change.about().equals(key)
                            ? adopt(change.object())
                            : move(weight(change.after()) - weight(change.before())));
        }

        private boolean move(int difference) {
            ready += difference;
            reached |= holds();
            return difference != 0;
        }

        private int weight(@Nullable ApiObject object) {
            return object instanceof Pod pod && pod.isReady() && !pod.isTerminating() && belongs(pod) ? 1 : 0;
        }

        private boolean belongs(Pod pod) {
            return selector != null && pod.namespace().equals(key.namespace()) && selector.matches(pod.labels());
        }

        @Override
        public boolean holds() {
            return ready >= min;
        }

        @Override
        public boolean isWarmingUp() {
            return !reached;
        }

        @Override
        public String found() {
            return ready + (reached ? "" : " (it never had " + min + ")");
        }

        @Override
        public List<Pod> witnesses() {
            return server.list(Kind.POD).stream()
                    .filter(this::belongs)
                    .sorted(Comparator.comparingInt(this::weight))
                    .toList();
        }

        @Override
        public Optional<String> doubt() {
            return selector != null
                    ? Optional.empty()
                    : Optional.of(Names.of(key) + " never existed: " + roster.unknown(key));
        }
    }
}
