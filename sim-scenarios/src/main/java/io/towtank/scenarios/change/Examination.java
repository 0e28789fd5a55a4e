package io.towtank.scenarios.change;

import io.towtank.core.Simulation;
import io.towtank.core.availability.Account;
import io.towtank.core.availability.Availability;
import io.towtank.core.availability.Outage;
import io.towtank.core.availability.Workloads;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.Entry;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Keys;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.core.model.WorkloadTemplate;
import io.towtank.scenarios.bearing.Bearing;
import io.towtank.scenarios.bearing.Topic;
import io.towtank.scenarios.report.Shortfalls;
import io.towtank.scenarios.steps.Stage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Looks over a cluster at the end of a run, and lists its symptoms. It cannot tell whether the change caused them. */
final class Examination {
    private static final int MOST_CAUSES = 2;
    private static final long LEAST_MEMORY_BYTES = 1 << 20;
    private static final List<Kind<?>> BATCH = List.of(Kind.JOB, Kind.CRON_JOB);

    private final Simulation simulation;
    private final Availability availability;
    private final Aftermath aftermath;
    private final Duration allowedDowntime;
    private final Bearing bearing;
    private final Shortfalls shortfalls;
    private final PodTroubles troubles;
    private final List<Symptom> symptoms = new ArrayList<>();

    /** The gaps that could make a symptom untrue, by its object. */
    final Map<String, List<Diagnostic>> doubts = new HashMap<>();

    Examination(Simulation simulation, Aftermath aftermath, Bearing bearing, Duration allowedDowntime) {
        this.simulation = simulation;
        this.availability = simulation.availability();
        this.aftermath = aftermath;
        this.allowedDowntime = allowedDowntime;
        this.bearing = bearing;
        this.shortfalls = new Shortfalls(simulation);
        this.troubles = new PodTroubles(aftermath);
    }

    List<Symptom> symptoms() {
        for (Account account : availability.accounts()) {
            if (account.key().kind().equals(Kind.SERVICE)) {
                examineService(account);
            } else {
                examineWorkload(account);
                examineMemoryLimits(account.key());
                examineDaemonSet(account);
            }
            examineDowntime(account);
        }
        aftermath.disruptions.forEach(this::examineDisruptions);
        simulation.server().list(Kind.JOB).forEach(this::examineJob);
        simulation.server().list(Kind.HORIZONTAL_POD_AUTOSCALER).forEach(this::examineAutoscaler);
        aftermath.warnings.forEach((object, event) -> {
            if (event.reason().equals("ScaledObjectCheckFailed")
                    && simulation.server().get(object) instanceof Unstructured scaled
                    && !scaled.conditions().isTrue(Condition.READY)) {
                add("autoscaler", object, 1, "cannot-scale", event.message());
            }
        });
        DrainObstacles.in(simulation).forEach((budget, text) -> add("budget", budget, 1, "blocks-drain", text));
        return symptoms;
    }

    private void add(String aspect, Key<?> object, int count, String code, String text) {
        add(aspect, object, Severity.exactly(count), code, text);
    }

    private void add(String aspect, Key<?> object, Severity severity, String code, String text) {
        add(aspect, object, severity, code, text, "");
    }

    private void addBehind(String firstCode, Key<?> object, Severity severity, String code, String text) {
        add("cause " + code, object, severity, code, text, firstCode);
    }

    private void add(String aspect, Key<?> object, Severity severity, String code, String text, String behind) {
        List<Diagnostic> gaps = bearing.on(Topic.of(object)).stream()
                .filter(gap -> !gap.hinders())
                .toList();
        doubts.put(Keys.qualified(object), gaps);
        symptoms.add(new Symptom(aspect, Keys.qualified(object), severity, code, text, !gaps.isEmpty(), behind));
    }

    private void examineWorkload(Account account) {
        Key<?> key = account.key();
        List<Pod> active =
                availability.podsOf(key).stream().filter(Pod::isActive).toList();
        List<Pod> stuck = active.stream().filter(this::isStuck).toList();
        Optional<String> stall = RolloutStatus.stall(simulation.server().get(key));
        boolean isBatch = BATCH.contains(key.kind());
        int absent = isBatch && !isRefusedPods(key) ? 0 : Math.max(0, account.wanted() - active.size());
        // An autoscaler may have asked for these pods just now.
        absent = absent > 0 && !simulation.isSettled() && !isRefusedPods(key) && stuck.isEmpty() ? 0 : absent;
        Pod crashed = isBatch ? null : aftermath.crashes.get(key);
        boolean isComplete = stuck.isEmpty() && absent == 0 && (stall.isEmpty() || isOnItsWay(active));
        List<PodTroubles.Cause> causes = new ArrayList<>(troubles.of(stuck));
        if (isRefusedPods(key) && (absent > 0 || (stuck.isEmpty() && !isComplete))) {
            causes.add(new PodTroubles.Cause("not-created", Math.max(1, absent), "its new pods are refused"));
        }
        String code = isComplete
                ? Symptom.CRASH_LOOP
                : causes.isEmpty() ? "stalled" : causes.get(0).code();
        if (crashed != null) {
            causes.add(PodTroubles.restarts(crashed));
        }
        causes.forEach(cause -> addBehind(code, key, Severity.exactly(cause.pods()), cause.code(), cause.text()));
        if (isComplete) {
            causes.forEach(cause -> add("missing pods", key, 1, code, cause.text()));
            return;
        }
        String state = stall.map(text -> text + "; ").orElse("") + account.serving() + " of " + account.wanted()
                + " pods serve";
        List<String> lines = new ArrayList<>(List.of(state));
        shortfalls.of(key).stream().limit(MOST_CAUSES).forEach(lines::add);
        stuck.stream()
                .max(Comparator.comparingLong(pod -> pod.meta().creationTime()))
                .flatMap(troubles::detail)
                .ifPresent(lines::add);
        String text = String.join("\n", lines);
        int missing = Math.min(stuck.size() + absent, account.wanted() - account.serving());
        if (isBatch || missing > 0) {
            add("missing pods", key, isBatch ? 1 : missing, code, text);
        }
        // The rollout of a workload that served nothing is no worse for being stuck.
        if (!isBatch
                && (stall.isPresent() || missing <= 0)
                && (aftermath.servingBefore(key) > 0 || account.serving() > 0)) {
            add("rollout", key, 1, code, text);
        }
    }

    /** A DaemonSet that fits no node wants no pod, so it is never short of any. */
    private void examineDaemonSet(Account account) {
        Key<?> key = account.key();
        if (key.kind().equals(Kind.DAEMON_SET)
                && account.wanted() == 0
                && aftermath.servingBefore(key) > 0
                && simulation.server().get(key) != null) {
            add(
                    "nodes",
                    key,
                    1,
                    "not-created",
                    "it loses all its pods: no node matches its nodeSelector, affinity and tolerations any more");
        }
    }

    /** No container runs here, but no runtime could start one in so little memory. */
    private void examineMemoryLimits(Key<?> workload) {
        ApiObject object = simulation.server().get(workload);
        WorkloadTemplate template = object == null ? null : WorkloadTemplate.of(object);
        for (Fields container : WorkloadTemplate.containers(template == null ? Fields.EMPTY : template.spec())) {
            Quantity limit = Resources.quantities(container.object("resources").object("limits"))
                    .get(Resources.MEMORY);
            if (limit != null && limit.signum() > 0 && limit.whole() < LEAST_MEMORY_BYTES) {
                String name = container.string("name", "");
                add(
                        "memory of " + name,
                        workload,
                        1,
                        "not-ready",
                        "the container " + name + " cannot start: its memory limit of " + limit
                                + " is less than 1Mi. Without a suffix it is in bytes, and m means a thousandth of a byte");
            }
        }
    }

    /** In a cluster that never settles, a pod may just have been created. */
    private boolean isStuck(Pod pod) {
        return !availability.serves(pod) && (simulation.isSettled() || !isYoung(pod));
    }

    private boolean isOnItsWay(List<Pod> pods) {
        return !simulation.isSettled() && pods.stream().anyMatch(this::isYoung);
    }

    private boolean isYoung(Pod pod) {
        return simulation.world().now() - pod.meta().creationTime() < 10 * Times.MINUTE;
    }

    private boolean isRefusedPods(Key<?> workload) {
        return aftermath.refusedPods.contains(workload);
    }

    private void examineService(Account account) {
        Key<?> key = account.key();
        if (!(simulation.server().get(key) instanceof Unstructured service)) {
            return;
        }
        List<Pod> pods = availability.podsOf(key).stream().filter(Pod::isActive).toList();
        int before = aftermath.servingBefore(key);
        if (account.serving() == 0
                && (before > 0 || (account.wanted() > 0 && pods.isEmpty() && !selectsRefusedPods(service)))) {
            String state = before == 0
                    ? "it has no pods"
                    : before == 1 ? "it loses its only serving pod" : "it loses all of its " + before + " serving pods";
            List<String> causes = shortfalls.of(key).stream().limit(MOST_CAUSES).toList();
            add(
                    "endpoints",
                    key,
                    1,
                    "no-endpoints",
                    state + (causes.isEmpty() ? "" : ": " + String.join("\n", causes)));
            return;
        }
        for (Fields port : service.spec().objects("ports")) {
            if (port.get("targetPort") instanceof String name
                    && !pods.isEmpty()
                    && pods.stream().flatMap(Examination::portNames).noneMatch(name::equals)) {
                List<String> others =
                        pods.stream().flatMap(Examination::portNames).distinct().toList();
                add(
                        "port " + port.get("port"),
                        key,
                        1,
                        "no-endpoints",
                        "its port " + port.get("port") + " has no endpoints: no pod has a port named \"" + name + "\""
                                + (others.isEmpty() ? "" : ", only " + Stage.listed(others)));
            }
        }
    }

    /** A workload that is refused its pods has a finding of its own. */
    private boolean selectsRefusedPods(Unstructured service) {
        return aftermath.refusedPods.stream()
                .anyMatch(key -> key.namespace().equals(service.namespace())
                        && simulation.server().get(key) instanceof Unstructured workload
                        && service.selector()
                                .matches(workload.spec()
                                        .object("template")
                                        .object("metadata")
                                        .object("labels", Labels::of)));
    }

    private static Stream<String> portNames(Pod pod) {
        return pod.spec().allContainers().stream()
                .flatMap(container -> container.fields().objects("ports").stream())
                .map(port -> port.string("name", ""))
                .filter(name -> !name.isEmpty());
    }

    private void examineDowntime(Account account) {
        List<Outage> outages = aftermath.outages(account);
        List<Duration> lengths =
                outages.stream().map(aftermath::lengthSinceChange).toList();
        Duration down = lengths.stream().reduce(Duration.ZERO, Duration::plus);
        Key<?> key = account.key();
        if (down.compareTo(allowedDowntime) <= 0 || BATCH.contains(key.kind())) {
            return;
        }
        String text = "no pod serves for " + inSeconds(down)
                + RolloutStatus.whyNoPodIsLeft(simulation.server().get(key)) + "\n"
                + Shortfalls.describe(outages.get(0).cause());
        if (outages.get(0).ongoing() && aftermath.servingBefore(key) == 0) {
            // Nothing is worse than to be down throughout, however soon the run ends.
            add(Symptom.DOWNTIME, key, Severity.about(1, Double.POSITIVE_INFINITY, ""), Symptom.DOWNTIME, text);
            return;
        }
        double hourly = aftermath.withinAnHour((double) down.toNanos());
        String words = "down for " + inSeconds(Duration.ofNanos((long) hourly)) + " within an hour";
        add(
                Symptom.DOWNTIME,
                key,
                Severity.about(hourly, (double) Collections.max(lengths).toNanos(), words),
                Symptom.DOWNTIME,
                text);
    }

    private static String inSeconds(Duration span) {
        return Durations.format(Times.truncate(span.toNanos() + Times.SECOND - 1));
    }

    private void examineDisruptions(Key<?> workload, List<Change> changes) {
        Change first = changes.get(0);
        add("disruption", workload, rateOf(changes), codeOf(first), describe(first));
        changes.stream()
                .collect(Collectors.groupingBy(Examination::codeOf, TreeMap::new, Collectors.toList()))
                .forEach((code, own) -> addBehind(codeOf(first), workload, rateOf(own), code, describe(own.get(0))));
    }

    private Severity rateOf(List<Change> disruptions) {
        double hourly = aftermath.withinAnHour(disruptions.size());
        return Severity.about(hourly, 1, Math.round(hourly) + " of its pods within an hour");
    }

    private static Condition targetOf(Change disruption) {
        return Objects.requireNonNull(
                ((Pod) disruption.object()).status().conditions().get(Condition.DISRUPTION_TARGET));
    }

    private static String codeOf(Change disruption) {
        return targetOf(disruption).reason().equals("PreemptionByScheduler") ? "preempted" : "evicted";
    }

    private String describe(Change disruption) {
        Pod pod = (Pod) disruption.object();
        Entry cause = simulation.journal().entry(disruption.cause());
        String winner = codeOf(disruption).equals("preempted")
                        && cause != null
                        && cause.about().kind().equals(Kind.POD)
                        && !cause.about().equals(pod.key())
                ? ", for " + Keys.qualified(cause.about())
                : "";
        return "its pod " + pod.name() + " is " + codeOf(disruption) + " from " + pod.nodeName() + winner + ": "
                + targetOf(disruption).message();
    }

    /** A container whose end is not given runs into any deadline, so one counts only if no pod ever ran. */
    private void examineJob(Unstructured job) {
        Condition failed = job.conditions().get("Failed");
        Key<?> workload = Workloads.of(simulation.server(), job);
        Account account = availability.of(workload);
        if (failed != null
                && failed.isTrue()
                && !(failed.reason().equals("DeadlineExceeded") && account != null && account.hasServed())) {
            String last = availability.podsOf(workload).stream()
                    .map(pod -> "\n" + String.join("\n", shortfalls.of(pod.key())))
                    .findFirst()
                    .orElse("");
            add("job", workload, 1, "job-failed", "the Job fails: " + failed.message() + last);
        }
    }

    /** Only what is wrong in the manifests: a metric may be missing because the scenario gives no load. */
    private void examineAutoscaler(Unstructured autoscaler) {
        autoscaler.conditions().all().stream()
                .filter(condition -> !condition.isTrue()
                        && (condition.reason().matches("FailedGetScale|InvalidSelector|AmbiguousSelector")
                                || condition.message().contains("missing request for")))
                .findFirst()
                .ifPresent(condition -> add("autoscaler", autoscaler.key(), 1, "cannot-scale", condition.message()));
    }
}
