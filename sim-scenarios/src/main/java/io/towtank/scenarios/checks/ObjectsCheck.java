package io.towtank.scenarios.checks;

import io.towtank.core.api.ApiServer;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.Entry;
import io.towtank.core.journal.Event;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Condition;
import io.towtank.core.model.ContainerState;
import io.towtank.core.model.ContainerStatus;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.scenarios.targets.Names;
import io.towtank.scenarios.targets.Roster;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code pods} and {@code nodes}: that many match.
 *
 * @param identity which objects are meant
 * @param filter the identity, and the state that they must be in
 * @param nodeName where the check names a node, if it does
 * @param reason the reason that it asks pods for, or an empty text
 */
record ObjectsCheck<T extends ApiObject>(
        Kind<T> kind, Filter<T> identity, Filter<T> filter, Count count, Input nodeName, String reason)
        implements Check {
    static final CheckKind PODS = new CheckKind(
            Form.EMPTY
                    .required(
                            "pods",
                            Filter.PODS
                                    .field("node", Types.TEXT, "The pods' node; \"\" for pods without one.")
                                    .field(
                                            "phase",
                                            Types.oneOf("Pending", "Running", "Succeeded", "Failed", "Unknown"),
                                            "The pods' phase. A dead node's pods keep Running.")
                                    .field(
                                            "reason",
                                            Types.TEXT,
                                            "The reason of the pod (Evicted), of its PodScheduled condition (Unschedulable) or of a container's state (CrashLoopBackOff).")
                                    .field("ready", Types.BOOLEAN, "Whether they are Ready.")
                                    .field("terminating", Types.BOOLEAN, false, "Whether they are terminating."),
                            "That many pods match every field given.")
                    .and(Count.FIELD),
            ObjectsCheck::pods);

    static final CheckKind NODES = new CheckKind(
            Form.EMPTY
                    .required(
                            "nodes",
                            Form.EMPTY
                                    .field("selector", Types.TEXT, "The nodes' labels.")
                                    .field("name", Types.TEXT, "The node's name.")
                                    .field("ready", Types.BOOLEAN, "Whether they are Ready.")
                                    .field("unschedulable", Types.BOOLEAN, "Whether they are cordoned."),
                            "That many nodes match every field given.")
                    .and(Count.FIELD),
            ObjectsCheck::nodes);

    static Check pods(Input check) {
        Input pods = check.get("pods");
        if (pods.has("phase")) {
            pods.get("phase")
                    .oneOf(
                            "phase",
                            Stream.of(Phase.values()).map(Phase::toString).toList());
        }
        Filter<Pod> identity = Filter.identity(pods);
        Filter<Pod> given = identity.equal(pods, "node", Pod::nodeName)
                .equal(pods, "phase", pod -> pod.phase().toString())
                .text(pods, "reason", (pod, reason) -> anyReason(pod, reason::equals))
                .flag(pods, "ready", Pod::isReady)
                .flag(pods, "terminating", Pod::isTerminating);
        Filter<Pod> filter = pods.has("terminating")
                ? given
                : new Filter<>(
                        given.subjects(),
                        given.and("", pod -> !pod.isTerminating()).tests(),
                        given.words());
        return new ObjectsCheck<>(
                Kind.POD,
                identity,
                filter,
                Count.read(check.get("count")),
                pods.get("node"),
                pods.get("reason").string(""));
    }

    static Check nodes(Input check) {
        Input nodes = check.get("nodes");
        Filter<Node> identity = Filter.identity(nodes);
        Filter<Node> filter =
                identity.flag(nodes, "ready", Node::isReady).flag(nodes, "unschedulable", Node::isUnschedulable);
        return new ObjectsCheck<>(Kind.NODE, identity, filter, Count.read(check.get("count")), nodes.get("name"), "");
    }

    private static boolean anyReason(Pod pod, Predicate<String> test) {
        Condition scheduled = pod.status().conditions().get(Condition.POD_SCHEDULED);
        return test.test(pod.status().reason())
                || (scheduled != null && test.test(scheduled.reason()))
                || anyReason(pod.status().containers(), true, test)
                || anyReason(pod.status().initContainers(), false, test);
    }

    /** Every init container completes, which says nothing about its pod. */
    private static boolean anyReason(List<ContainerStatus> containers, boolean successCounts, Predicate<String> test) {
        for (ContainerStatus container : containers) {
            if ((container.state() instanceof ContainerState.Waiting waiting && test.test(waiting.reason()))
                    || (container.state() instanceof ContainerState.Terminated end
                            && (successCounts || end.exitCode() != 0)
                            && test.test(end.reason()))) {
                return true;
            }
        }
        return false;
    }

    @Override
    public String expected() {
        return count.of(Names.of(kind)) + filter.describe();
    }

    @Override
    public boolean isUpperBound() {
        return count.isUpperBound();
    }

    @Override
    public Probe probe(Roster roster, Subscription subscription) {
        roster.requireNode(nodeName);
        return new Matches(roster.simulation().server(), subscription.follow(kind, identity.subjects()));
    }

    private final class Matches extends Tally {
        private final ApiServer server;
        private final Spelling spelling = new Spelling(reason);
        private final Sightings<T> sightings = new Sightings<>(identity, Names.of(kind));
        private @Nullable Key<?> lastChanged;

        Matches(ApiServer server, List<T> present) {
            super(count);
            this.server = server;
            present.forEach(object -> add(weight(object)));
        }

        @Override
        public boolean observe(Entry entry) {
            if (!(entry instanceof Change change) || !change.object().kind().equals(kind)) {
                return false;
            }
            boolean changed = add(weight(change.after()) - weight(change.before()));
            lastChanged = changed ? change.about() : lastChanged;
            return changed;
        }

        private int weight(@Nullable ApiObject object) {
            if (object == null) {
                return 0;
            }
            if (!reason.isEmpty() && object instanceof Pod pod) {
                anyReason(pod, spelling::see);
            }
            sightings.see(kind.cast(object));
            return filter.matches(kind.cast(object)) ? 1 : 0;
        }

        /** With too many, those that match; with too few, first those that were meant but do not. */
        @Override
        public List<T> witnesses() {
            List<T> missing = new ArrayList<>();
            List<T> matches = new ArrayList<>();
            for (T object : server.list(kind)) {
                if (filter.matches(object)) {
                    matches.add(object);
                } else if (total() < count.min() && identity.matches(object)) {
                    missing.add(object);
                }
            }
            missing.addAll(matches);
            return missing;
        }

        @Override
        public boolean isExplainedBy(Event event) {
            return event.about().equals(lastChanged);
        }

        @Override
        public Optional<String> doubt() {
            return sightings.doubt().or(spelling::doubt);
        }
    }
}
