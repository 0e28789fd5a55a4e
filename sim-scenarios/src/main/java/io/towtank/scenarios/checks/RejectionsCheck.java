package io.towtank.scenarios.checks;

import io.towtank.core.Simulation;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.Entry;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.scenarios.targets.Roster;
import java.util.List;
import java.util.Optional;

/** {@code rejections}: that many pods so far were refused by their kubelet. One that is deleted since still counts. */
record RejectionsCheck(Filter<Pod> identity, Filter<Pod> filter, Count count, Input written) implements Check {
    static final CheckKind KIND = new CheckKind(
            Form.EMPTY
                    .required(
                            "rejections",
                            Filter.PODS
                                    .field("node", Types.TEXT, "The node that refused them.")
                                    .field("reason", Types.TEXT, "The kubelet's reason, such as OutOfpods."),
                            "That many pods so far were refused by their kubelet, deleted ones too.")
                    .and(Count.FIELD),
            RejectionsCheck::read);

    /** The reasons are many, and other failures share some. Every kubelet begins the message so. */
    private static final String REJECTED = "Pod was rejected: ";

    static Check read(Input check) {
        Input pods = check.get("rejections");
        Filter<Pod> identity = Filter.identity(pods);
        Filter<Pod> filter = identity.equal(pods, "node", Pod::nodeName)
                .equal(pods, "reason", pod -> pod.status().reason());
        return new RejectionsCheck(identity, filter, Count.read(check.get("count")), pods);
    }

    @Override
    public String expected() {
        return count.of("pod") + " rejected by a kubelet" + filter.describe();
    }

    @Override
    public boolean isUpperBound() {
        return count.isUpperBound();
    }

    @Override
    public Probe probe(Roster roster, Subscription subscription) {
        roster.requireNode(written.get("node"));
        return new Refusals(roster.simulation(), subscription.follow(Kind.POD, identity.subjects()));
    }

    private final class Refusals extends Occurrences {
        private final Simulation simulation;
        private final Sightings<Pod> sightings = new Sightings<>(identity, "pod");
        private final Spelling spelling = new Spelling(written.get("reason").string(""));

        Refusals(Simulation simulation, List<Pod> present) {
            super(count);
            this.simulation = simulation;
            present.forEach(sightings::see);
        }

        @Override
        public boolean observe(Entry entry) {
            if (!(entry instanceof Change change && change.object() instanceof Pod pod)) {
                return false;
            }
            sightings.see(pod);
            if (!(change.before() instanceof Pod before) || isRejected(before) || !isRejected(pod)) {
                return false;
            }
            spelling.see(pod.status().reason());
            return filter.matches(pod)
                    && add(pod, pod.name() + ": " + pod.status().reason());
        }

        @Override
        public Optional<String> doubt() {
            return simulation.isRunning("kubelet")
                    ? sightings.doubt().or(spelling::doubt)
                    : Optional.of("rejections are counted, but the kubelet is not running");
        }
    }

    private static boolean isRejected(Pod pod) {
        return pod.status().message().startsWith(REJECTED);
    }
}
