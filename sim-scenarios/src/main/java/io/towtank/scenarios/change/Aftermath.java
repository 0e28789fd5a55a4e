package io.towtank.scenarios.change;

import io.towtank.core.Simulation;
import io.towtank.core.availability.Account;
import io.towtank.core.availability.Outage;
import io.towtank.core.availability.Workloads;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.Entry;
import io.towtank.core.journal.Event;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Condition;
import io.towtank.core.model.ContainerState;
import io.towtank.core.model.ContainerStatus;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.core.model.WorkloadTemplate;
import io.towtank.scenarios.Play;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Follows a run from the moment at which the change is applied. */
final class Aftermath {
    private static final List<String> UNASKED_DISRUPTIONS =
            List.of("PreemptionByScheduler", "TerminationByKubelet", "DeletionByTaintManager");

    /** A container that fails a few times as it starts, until what it needs is there, is no finding. */
    private static final long START_UP = 5 * Times.MINUTE;

    /** The objects that the change created, or changed in more than their labels and annotations. */
    final Set<Key<?>> touched = new LinkedHashSet<>();

    /** The workloads to which it gave a new pod template. */
    final Set<Key<?>> newTemplates = new LinkedHashSet<>();

    /** By workload, each preemption or eviction of its pods, in order. */
    final Map<Key<?>, List<Change>> disruptions = new LinkedHashMap<>();

    /** By workload, the first of its pods that restarted a container which had started well, or ran out of memory. */
    final Map<Key<?>, Pod> crashes = new LinkedHashMap<>();

    /** The workloads whose controller was refused a pod. */
    final Set<Key<?>> refusedPods = new LinkedHashSet<>();

    /** By object, its latest warning, leaving out the back-offs that only follow from another. */
    final Map<Key<?>, Event> warnings = new LinkedHashMap<>();

    int created;
    int changed;
    boolean movedPods;

    private final Simulation simulation;
    private final Map<Key<?>, Account> before = new HashMap<>();

    /** When the only pod of a workload or Service was replaced in a person's stead, which is no downtime of the change. */
    private final Map<Key<?>, Duration> replacedAt = new HashMap<>();

    private Duration since = Duration.ZERO;
    private long step;

    Aftermath(Play play) {
        this.simulation = play.simulation();
        play.beforeRestStep(this::begin);
        simulation.journal().subscribe(entry -> {
            if (step != 0) {
                observe(entry);
            }
        });
    }

    /** The change is the last of the steps that wait for rest, so each begins the record afresh. */
    private void begin() {
        Stream.of(before, disruptions, crashes, warnings, replacedAt).forEach(Map::clear);
        newTemplates.clear();
        touched.clear();
        refusedPods.clear();
        created = 0;
        changed = 0;
        movedPods = false;
        simulation.availability().accounts().forEach(account -> before.put(account.key(), account.snapshot()));
        since = simulation.elapsed();
        step = simulation.journal().lastId() + 1;
    }

    /** Scales a sum since the change to an hour, if that is longer ago: runs that never settle differ in length. */
    double withinAnHour(double sum) {
        return sum
                * Math.min(
                        1,
                        (double) Times.HOUR
                                / (double) simulation.elapsed().minus(since).toNanos());
    }

    /** How many pods of a workload or Service served then. */
    int servingBefore(Key<?> key) {
        Account account = before.get(key);
        return account == null ? 0 : account.serving();
    }

    /** The outages since the change, of what served or was down before it. The first may have begun earlier. */
    List<Outage> outages(Account account) {
        Account earlier = before.get(account.key());
        if (earlier == null
                || (earlier.serving() == 0 && !earlier.isDown())
                || account.downtime().equals(earlier.downtime())) {
            return List.of();
        }
        Duration until = replacedAt.get(account.key());
        return account.outages().stream()
                .filter(outage -> outage.to().compareTo(since) > 0
                        && (until == null || outage.from().compareTo(until) < 0))
                .toList();
    }

    Duration lengthSinceChange(Outage outage) {
        return outage.from().compareTo(since) < 0 ? outage.to().minus(since) : outage.length();
    }

    private void observe(Entry entry) {
        if (entry instanceof Event event && event.warning() && !event.reason().equals("BackOff")) {
            warnings.put(event.about(), event);
            if (event.reason().equals("FailedCreate")) {
                refusedPods.add(Workloads.of(simulation.server(), event.about()));
            }
        } else if (entry instanceof Change change) {
            if (change.cause() == step && change.actor().equals(actorOfStep())) {
                applied(change);
            } else if (endsOnDelete(change)) {
                noteOnlyPods(change.about());
            }
            if (change.object() instanceof Pod pod) {
                movedPods |= change.before() == null && !pod.isControlledBy(Kind.JOB);
                if (change.before() instanceof Pod old) {
                    observe(change, old, pod);
                }
            }
        }
    }

    private static boolean endsOnDelete(Change change) {
        return change.before() instanceof Unstructured old
                && (old.kind().equals(Kind.STATEFUL_SET) || old.kind().equals(Kind.DAEMON_SET))
                && RolloutStatus.isOnDelete(old.spec())
                && !RolloutStatus.isOnDelete(((Unstructured) change.object()).spec());
    }

    private void noteOnlyPods(Key<?> workload) {
        for (Account account : simulation.availability().accounts()) {
            List<Pod> pods = simulation.availability().podsOf(account.key());
            if (pods.size() == 1
                    && Workloads.of(simulation.server(), pods.get(0)).equals(workload)) {
                replacedAt.put(account.key(), simulation.elapsed());
            }
        }
    }

    private String actorOfStep() {
        Entry note = simulation.journal().entry(step);
        return note == null ? "" : note.actor();
    }

    private void applied(Change change) {
        ApiObject old = change.before();
        ApiObject object = change.object();
        created += old == null ? 1 : 0;
        changed += old == null ? 0 : 1;
        boolean isSelected = List.of(Kind.NAMESPACE, Kind.NODE, Kind.POD).contains(object.kind());
        if (old == null || isSelected || !body(old).equals(body(object))) {
            touched.add(object.key());
        }
        if (object instanceof Unstructured workload
                && WorkloadTemplate.KINDS.contains(workload.kind())
                && !(old instanceof Unstructured earlier
                        && WorkloadTemplate.podTemplate(earlier).equals(WorkloadTemplate.podTemplate(workload)))) {
            newTemplates.add(workload.key());
        }
    }

    private static Fields body(ApiObject object) {
        return object.toFields().without(List.of("metadata", "status"));
    }

    private void observe(Change change, Pod old, Pod pod) {
        // A pod of negative priority only holds room for others.
        if (isDisrupted(pod) && !isDisrupted(old) && pod.spec().priority() >= 0) {
            Key<?> workload = Workloads.of(simulation.server(), pod);
            disruptions.computeIfAbsent(workload, first -> new ArrayList<>()).add(change);
        }
        List<ContainerStatus> earlier = old.status().allContainers();
        List<ContainerStatus> containers = pod.status().allContainers();
        for (int i = 0; i < Math.min(earlier.size(), containers.size()); i++) {
            if (containers.get(i).restartCount() > earlier.get(i).restartCount()
                    && containers.get(i).lastState() instanceof ContainerState.Terminated end
                    && (end.reason().equals("OOMKilled")
                            || change.time() - pod.meta().creationTime() > START_UP)) {
                crashes.putIfAbsent(Workloads.of(simulation.server(), pod), pod);
            }
        }
    }

    private static boolean isDisrupted(Pod pod) {
        Condition target = pod.status().conditions().get(Condition.DISRUPTION_TARGET);
        return target != null && target.isTrue() && UNASKED_DISRUPTIONS.contains(target.reason());
    }
}
