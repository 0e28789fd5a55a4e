package io.towtank.scenarios.checks;

import io.towtank.core.api.ApiServer;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.availability.Workloads;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.Entry;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Key;
import io.towtank.core.model.Scalable;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.scenarios.targets.Names;
import io.towtank.scenarios.targets.Roster;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * {@code oscillations}: that many times so far, a workload's {@code spec.replicas} went up, down and up again, or the
 * reverse. One turn alone is only a peak of load.
 *
 * @param within the most nanoseconds from the first turn to the second
 */
record OscillationsCheck(Filter<Unstructured> filter, long within, Count count) implements Check {
    static final CheckKind KIND = new CheckKind(
            Form.EMPTY
                    .required(
                            "oscillations",
                            Form.EMPTY
                                    .field("selector", Types.TEXT, "The workloads' labels.")
                                    .field("namespace", Types.TEXT, "The workloads' namespace. The default is all.")
                                    .field("name", Types.TEXT, "The workload's name.")
                                    .field(
                                            "within",
                                            Types.DURATION,
                                            "10m",
                                            "The most time from the first turn to the second."),
                            "That many times so far, a workload's replicas turned twice: up, down and up, or the reverse.")
                    .and(Count.FIELD),
            OscillationsCheck::read);

    private static final long USUAL_WINDOW = 10 * Times.MINUTE;

    /** The way that a workload last moved, and when and where it turned into it. */
    private record Leg(boolean rising, long turnedAt, long from) {}

    static Check read(Input check) {
        Input workloads = check.get("oscillations");
        return new OscillationsCheck(
                Filter.identity(workloads),
                workloads.get("within").or(USUAL_WINDOW, Input::duration),
                Count.read(check.get("count")));
    }

    @Override
    public String expected() {
        return count.of("oscillation") + " of replicas within " + Durations.format(within) + filter.describe();
    }

    @Override
    public boolean isUpperBound() {
        return count.isUpperBound();
    }

    @Override
    public Probe probe(Roster roster, Subscription subscription) {
        ApiServer server = roster.simulation().server();
        Kinds kinds = roster.simulation().service(Kinds.class);
        subscription.followOtherKinds(filter.subjects());
        Turns turns = new Turns(server, kinds);
        server.kinds().stream()
                .filter(kind -> kinds.scale(kind) != null)
                .forEach(kind -> server.list(kind).forEach(turns::follows));
        return turns;
    }

    private final class Turns extends Occurrences {
        private final Map<Key<?>, Leg> legs = new HashMap<>();
        private final ApiServer server;
        private final Kinds kinds;
        private boolean identified;

        Turns(ApiServer server, Kinds kinds) {
            super(count);
            this.kinds = kinds;
            this.server = server;
        }

        /** A Deployment's ReplicaSets swing with every rollout and rollback, which is no oscillation. */
        boolean follows(ApiObject object) {
            boolean follows = object instanceof Unstructured workload
                    && kinds.scale(workload.kind()) != null
                    && Workloads.of(server, workload).equals(workload.key())
                    && filter.matches(workload);
            identified |= follows;
            return follows;
        }

        @Override
        public boolean observe(Entry entry) {
            if (!(entry instanceof Change change && change.object() instanceof Unstructured now && follows(now))) {
                return false;
            }
            if (change.removed() || !(change.before() instanceof Unstructured before)) {
                legs.remove(now.key());
                return false;
            }
            Scalable scale = Objects.requireNonNull(kinds.scale(now.kind()));
            long from = scale.replicas(before);
            long to = scale.replicas(now);
            Leg last = legs.get(now.key());
            if (from == to || (last != null && last.rising() == (to > from))) {
                return false;
            }
            legs.put(now.key(), new Leg(to > from, last == null ? Times.NEVER : change.time(), from));
            return last != null
                    && last.turnedAt() >= change.time() - within
                    && add(now, Names.of(now.key()) + " turned at " + last.from() + " and at " + from);
        }

        @Override
        public Optional<String> doubt() {
            return identified
                    ? Optional.empty()
                    : Optional.of("oscillations" + filter.describe() + " had no workload to follow in the whole run");
        }
    }
}
