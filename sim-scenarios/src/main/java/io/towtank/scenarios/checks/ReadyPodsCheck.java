package io.towtank.scenarios.checks;

import io.towtank.core.api.ApiServer;
import io.towtank.core.availability.Account;
import io.towtank.core.availability.Availability;
import io.towtank.core.availability.Workloads;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.Entry;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.scenarios.targets.Names;
import io.towtank.scenarios.targets.Roster;
import io.towtank.scenarios.targets.Target;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code readyPods}: a workload has at least that many serving pods. As an invariant it waits for the workload to come up. */
record ReadyPodsCheck(Target workload, int min) implements Check {
    static final CheckKind KIND = new CheckKind(
            Form.EMPTY
                    .required(
                            "readyPods",
                            Types.KIND_AND_NAME,
                            "This workload, KIND/NAME, has at least `min` serving pods. An invariant waits for it to get there.")
                    .field("namespace", Types.TEXT, "default", "The object's namespace.")
                    .required("min", Types.integer(1, Integer.MAX_VALUE), "The fewest serving pods."),
            ReadyPodsCheck::read);

    private static final List<Kind<?>> KINDS =
            List.of(Kind.DEPLOYMENT, Kind.STATEFUL_SET, Kind.DAEMON_SET, Kind.REPLICA_SET, Kind.REPLICATION_CONTROLLER);

    static Check read(Input check) {
        return new ReadyPodsCheck(
                Target.named(check.get("readyPods"), check.get("namespace").string("")),
                check.get("min").integer(1, Integer.MAX_VALUE));
    }

    @Override
    public String expected() {
        return new Count(min, Long.MAX_VALUE).of("serving pod") + " of " + workload.kind() + "/" + workload.name()
                + (workload.namespace().isEmpty() ? "" : " in " + workload.namespace());
    }

    @Override
    public Probe probe(Roster roster, Subscription subscription) {
        Kind<?> kind = workload.verify(roster);
        Key<?> key = (Kind.builtIn().contains(kind) ? workload.verify(roster, KINDS) : kind)
                .key(workload.namespace(), workload.name());
        subscription.follow(key);
        return new Floor(roster, key, subscription);
    }

    private final class Floor implements Probe {
        private final Roster roster;
        private final Subscription subscription;
        private final ApiServer server;
        private final Key<?> key;
        private final Availability availability;

        /** The account that counts its pods, which for a ReplicaSet or a stand-in is that of its owner. */
        private @Nullable Key<?> counted;

        private int servingInAccount = -1;
        private long ready;
        private boolean reached;

        Floor(Roster roster, Key<?> key, Subscription subscription) {
            this.subscription = subscription;
            this.roster = roster;
            this.server = roster.simulation().server();
            this.availability = roster.simulation().availability();
            this.key = key;
            see(server.get(key));
            recount();
        }

        private void see(@Nullable ApiObject object) {
            if (object != null) {
                counted = Workloads.of(server, object);
                subscription.followAccount(counted, account -> {});
                servingInAccount = -1;
            }
        }

        @Override
        public boolean observe(Entry entry) {
            if (entry instanceof Change change && change.about().equals(key)) {
                see(change.object());
            }
            return recount();
        }

        private boolean recount() {
            Account account = counted == null ? null : availability.of(counted);
            int serving = account == null ? 0 : account.serving();
            if (serving == servingInAccount) {
                return false;
            }
            long before = ready;
            servingInAccount = serving;
            ready = key.equals(counted)
                    ? serving
                    : pods().filter(availability::serves).count();
            reached |= holds();
            return ready != before;
        }

        private Stream<Pod> pods() {
            return counted == null
                    ? Stream.empty()
                    : availability.podsOf(counted).stream().filter(pod -> key.equals(counted) || controls(pod));
        }

        /** Whether the workload controls the object, itself or through a ReplicaSet. */
        private boolean controls(@Nullable ApiObject object) {
            Owner owner = object == null ? null : object.meta().controller();
            if (owner == null || owner.is(key.kind())) {
                return owner != null && owner.name().equals(key.name());
            }
            return object instanceof Pod
                    && owner.is(Kind.REPLICA_SET)
                    && controls(server.get(Kind.REPLICA_SET.key(key.namespace(), owner.name())));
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
        public long excess() {
            return Math.max(0, min - ready);
        }

        @Override
        public String found() {
            return ready + (reached ? "" : " (it never had " + min + ")");
        }

        @Override
        public List<Pod> witnesses() {
            return pods().sorted(Comparator.comparing(availability::serves)).toList();
        }

        @Override
        public Optional<String> doubt() {
            if (counted != null && !KINDS.contains(key.kind()) && availability.of(counted) == null) {
                return Optional.of(Names.of(key) + " is no workload of its own");
            }
            return counted != null
                    ? Optional.empty()
                    : Optional.of(Names.of(key) + " never existed: " + roster.unknown(key));
        }
    }
}
