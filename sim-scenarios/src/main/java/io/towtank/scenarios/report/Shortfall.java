package io.towtank.scenarios.report;

import io.towtank.core.Simulation;
import io.towtank.core.api.rules.Columns;
import io.towtank.core.availability.Account;
import io.towtank.core.availability.Availability;
import io.towtank.core.availability.Outage;
import io.towtank.core.journal.Entry;
import io.towtank.core.journal.Event;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Condition;
import io.towtank.core.model.ContainerState;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Unstructured;
import io.towtank.core.text.Words;
import io.towtank.scenarios.targets.Names;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Explains how many pods of a workload or Service serve at this moment, and what keeps each of the others from it. */
final class Shortfall {
    private static final int NAMES_SHOWN = 3;

    /** Groups the pods that have the same problem. {@code nodeLossBy} tells a hung node from a failed one. */
    private record Problem(String text, String nodeLossBy) {}

    private final Simulation simulation;
    private final Availability availability;
    private final Explainer explainer;
    private final DesiredPods desired;
    private final Unstructured subject;

    /** The latest attempt of each controller to create a pod, failed or not. */
    private final Map<Key<?>, Event> creations = new HashMap<>();

    Shortfall(Simulation simulation, Explainer explainer, DesiredPods desired) {
        this.simulation = simulation;
        this.availability = simulation.availability();
        this.explainer = explainer;
        this.desired = desired;
        this.subject = desired.subject();
        for (Event event : simulation.events()) {
            if (event.reason().equals("FailedCreate") || event.reason().equals("SuccessfulCreate")) {
                creations.put(event.about(), event);
            }
        }
    }

    /** The count, as a heading. Only a workload that wants no pods has lines: what brought it to that. */
    Explanation summary() {
        String name = Names.of(subject.key());
        if (desired.wanted() == 0) {
            String heading = name + " wants no pods" + whyNoneIsWanted(subject);
            return isService() ? Explanation.empty(heading, false) : explanation(subject.key(), heading);
        }
        long serving = serving();
        String state = serving >= desired.wanted()
                ? "at full strength"
                : serving > 0 ? "short of pods" : "without a serving pod";
        String count = serving + " of " + desired.wanted() + (desired.wanted() == 1 ? " pod serves" : " pods serve");
        return Explanation.empty(name + " is " + state + ": " + count + lastOutage(), false);
    }

    /** Returns one explanation for each distinct cause. */
    List<Explanation> causes() {
        boolean isShort = serving() < desired.wanted();
        List<Explanation> causes = new ArrayList<>(problems(isShort));
        if (!isService()) {
            causes.addAll(isShort && desired.absent() > 0 ? whyPodsAreMissing(desired) : whyNoPodSurges());
        } else if (isShort || desired.wanted() == 0) {
            List<DesiredPods> behind = workloadsBehind();
            for (DesiredPods workload : behind) {
                Key<?> key = workload.subject().key();
                causes.addAll(
                        desired.wanted() > 0
                                ? whyPodsAreMissing(workload)
                                : List.of(explanation(
                                        key, Names.of(key) + " wants no pods" + whyNoneIsWanted(workload.subject()))));
            }
            if (isShort && behind.isEmpty() && desired.pods().isEmpty()) {
                causes.add(explanation(subject.key(), selectsNothing()));
            }
        }
        return causes;
    }

    private boolean isService() {
        return subject.kind().equals(Kind.SERVICE);
    }

    private long serving() {
        return desired.pods().stream().filter(availability::serves).count();
    }

    private String lastOutage() {
        Account account = availability.of(subject.key());
        List<Outage> outages = account == null ? List.of() : account.outages();
        if (outages.isEmpty()) {
            return "";
        }
        Outage last = outages.get(outages.size() - 1);
        String from = Timeline.clock(last.from().toNanos());
        return last.ongoing()
                ? "; it has been down since " + from
                : "; it was last down at " + from + ", for "
                        + Durations.format(last.length().toNanos());
    }

    private String whyNoneIsWanted(Unstructured object) {
        Condition failed = object.conditions().get("Failed");
        if (object.isTerminating()) {
            return ": it is being deleted";
        } else if (failed != null && failed.isTrue()) {
            return ": it has failed (" + failed.reason() + ")";
        } else if (object.conditions().isTrue("Complete")) {
            return ": it is complete";
        } else if (Objects.equals(object.spec().get("suspend"), true)) {
            return ": it is suspended";
        } else if (object.kind().equals(Kind.CRON_JOB)) {
            return ": none of its Jobs is active" + lastJobsFailure(object);
        } else if (object.kind().equals(Kind.DAEMON_SET)) {
            return ": its controller counts no node that should run it";
        } else if (object.kind().equals(Kind.SERVICE)
                && object.spec().object("selector").isEmpty()) {
            return ": it has no selector";
        }
        return Objects.equals(object.spec().get("replicas"), 0L) ? ": it is scaled to zero" : "";
    }

    private String lastJobsFailure(Unstructured cronJob) {
        return simulation.server().list(Kind.JOB).stream()
                .filter(job -> DesiredPods.isControlledBy(job, cronJob))
                .max(Comparator.comparingLong(job -> job.meta().creationTime()))
                .filter(job -> job.conditions().isTrue("Failed"))
                .map(job -> ", and the last, " + job.name() + ", has failed")
                .orElse("");
    }

    /** Pods that have ended or are terminating matter only while nothing has taken their place. */
    private List<Explanation> problems(boolean isShort) {
        boolean unreplaced =
                (isShort && desired.absent() > 0) || subject.conditions().isTrue("Failed");
        Map<Problem, List<Pod>> groups = new LinkedHashMap<>();
        desired.pods().stream()
                .filter(pod -> !availability.serves(pod))
                .filter(pod -> pod.isActive() || (unreplaced && pod.phase() != Phase.SUCCEEDED))
                .sorted(Comparator.comparing(Pod::name))
                .forEach(pod -> groups.computeIfAbsent(
                                new Problem(problem(pod), nodeLossActor(pod)), same -> new ArrayList<>())
                        .add(pod));
        return groups.entrySet().stream()
                .sorted(Comparator.comparingInt(group -> -group.getValue().size()))
                .map(group -> {
                    List<Pod> pods = group.getValue();
                    String names = some(pods.stream().map(Pod::name).toList());
                    return explanation(
                            pods.get(0).key(),
                            pods(pods.size(), "is", "are") + " "
                                    + group.getKey().text() + " (" + names + ")");
                })
                .toList();
    }

    private String nodeLossActor(Pod pod) {
        Entry loss = availability.nodeLossOf(pod);
        return loss == null ? "" : loss.actor().split("/", 2)[0];
    }

    private String problem(Pod pod) {
        Entry loss = pod.isFinished() ? null : availability.nodeLossOf(pod);
        if (loss != null) {
            return pod.isTerminating()
                    ? "Terminating on a node that died"
                    : "on a node that died" + (pod.isReady() ? ", though the API still shows Ready" : "");
        }
        String containerProblem = EntryDescription.containerProblem(pod);
        if (pod.isFinished()) {
            return "Failed"
                    + (pod.status().reason().isEmpty()
                            ? containerProblem
                            : ": " + pod.status().reason());
        } else if (pod.isTerminating()) {
            return "Terminating";
        } else if (!pod.isBound()) {
            Condition scheduled = pod.status().conditions().get(Condition.POD_SCHEDULED);
            return "Pending"
                    + (scheduled == null ? ", untried by any scheduler" : ": " + firstSentence(scheduled.message()));
        }
        // Pods in one crash loop are at different points of it.
        boolean restarted = pod.status().allContainers().stream().anyMatch(container -> container.restartCount() > 0);
        String status = Columns.status(pod);
        boolean hasExited = pod.status().allContainers().stream()
                .anyMatch(
                        container -> container.state() instanceof ContainerState.Terminated end && end.exitCode() != 0);
        if (restarted && (hasExited || status.endsWith("CrashLoopBackOff"))) {
            return "crash-looping" + containerProblem;
        }
        return (status.equals("Running") ? "Running but not Ready" : "in " + status) + containerProblem;
    }

    private static String firstSentence(String message) {
        return message.split("\\.( |$)", 2)[0];
    }

    /** A rollout may be refused its new pods while all the old ones serve. */
    private List<Explanation> whyNoPodSurges() {
        Event refusal = latestRefusal(subject);
        return refusal == null ? List.of() : List.of(refused("a new pod has not been created", refusal));
    }

    private Explanation refused(String heading, Event refusal) {
        return new Explanation(
                heading + ": " + refusal.message().strip(), List.of(explainer.link(refusal)), List.of(), false);
    }

    /** Why a workload has fewer pods in the API than it wants. */
    private List<Explanation> whyPodsAreMissing(DesiredPods workload) {
        if (workload.absent() == 0) {
            return List.of();
        }
        Unstructured owner = workload.subject();
        String heading = pods(workload.absent(), "has", "have") + " not been created"
                + (isService() ? " for " + Names.of(owner.key()) : "");
        Event refusal = latestRefusal(owner);
        if (refusal != null) {
            return List.of(refused(heading, refusal));
        }
        if (owner.kind().equals(Kind.STATEFUL_SET)) {
            boolean ordered = !owner.spec().string("podManagementPolicy", "").equals("Parallel");
            List<String> awaited = workload.pods().stream()
                    .filter(pod -> pod.isTerminating() || (ordered && !pod.isReady()))
                    .map(Pod::name)
                    .toList();
            if (!awaited.isEmpty()) {
                return List.of(Explanation.empty(heading + ": the StatefulSet waits for " + some(awaited), false));
            }
        }
        if (owner.kind().equals(Kind.JOB) && workload.pods().stream().anyMatch(pod -> pod.phase() == Phase.FAILED)) {
            return List.of(Explanation.empty(heading + ": a Job backs off after a failed pod", false));
        }
        boolean paused = Objects.equals(owner.spec().get("paused"), true);
        return List.of(explanation(owner.key(), heading + (paused ? ": it is paused" : "")));
    }

    /** The API server's refusal of a pod, unless the controller has since created one or has ceased to want any. */
    private @Nullable Event latestRefusal(Unstructured owner) {
        return creations.values().stream()
                .filter(event ->
                        event.warning() && createsFor(simulation.server().get(event.about()), owner))
                .max(Comparator.comparingLong(Event::id))
                .orElse(null);
    }

    private boolean createsFor(@Nullable ApiObject creator, Unstructured owner) {
        if (!(creator instanceof Unstructured object)
                || !(object.key().equals(owner.key()) || DesiredPods.isControlledBy(object, owner))) {
            return false;
        }
        DesiredPods own = DesiredPods.of(simulation, object);
        return own != null && own.absent() > 0;
    }

    /** The workloads whose pod template the Service selects. */
    private List<DesiredPods> workloadsBehind() {
        Selector selector = subject.selector();
        List<DesiredPods> behind = new ArrayList<>();
        for (Account account : availability.accounts()) {
            if (account.key().namespace().equals(subject.namespace())
                    && simulation.server().get(account.key()) instanceof Unstructured workload
                    && workload.spec().get("template") instanceof Fields template
                    && selector.matches(template.object("metadata").object("labels", Labels::of))) {
                behind.add(new DesiredPods(workload, account.wanted(), availability.podsOf(account.key())));
            }
        }
        return behind;
    }

    private String selectsNothing() {
        Labels selector = Labels.of(subject.spec().object("selector"));
        List<String> others = simulation.server().list(Kind.POD).stream()
                .filter(pod -> pod.namespace().equals(subject.namespace()))
                .map(pod -> terms(pod.labels(), selector.keys()))
                .filter(terms -> !terms.isEmpty())
                .distinct()
                .toList();
        return "its selector " + terms(selector, selector.keys()) + " matches no pod in the namespace "
                + subject.namespace() + (others.isEmpty() ? "" : ", whose pods have " + some(others));
    }

    private static String terms(Labels labels, List<String> keys) {
        return keys.stream()
                .filter(labels::has)
                .map(key -> key + "=" + labels.get(key))
                .collect(Collectors.joining(","));
    }

    private Explanation explanation(Key<?> key, String heading) {
        Explanation explanation = explainer.of(key, Explainer.NOW);
        return new Explanation(heading, explanation.chains(), explanation.remarks(), explanation.beginningLost());
    }

    private static String pods(int count, String singular, String plural) {
        return count == 1 ? "1 pod " + singular : count + " pods " + plural;
    }

    private static String some(List<String> names) {
        return Words.listed(names, NAMES_SHOWN);
    }
}
