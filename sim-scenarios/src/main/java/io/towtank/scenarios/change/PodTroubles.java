package io.towtank.scenarios.change;

import io.towtank.core.model.Condition;
import io.towtank.core.model.ContainerState;
import io.towtank.core.model.ContainerStatus;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Selector;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says what is wrong with a workload's pods. There may be several causes at once. */
final class PodTroubles {
    private final Aftermath aftermath;

    /** @param pods how many it concerns */
    record Cause(String code, int pods, String text) {}

    PodTroubles(Aftermath aftermath) {
        this.aftermath = aftermath;
    }

    /** The causes for which those pods do not serve, the one that names the finding first. */
    List<Cause> of(List<Pod> stuck) {
        Map<String, List<Pod>> byCode = stuck.stream().collect(Collectors.groupingBy(PodTroubles::codeOf));
        return Stream.of("pending", Symptom.CRASH_LOOP, "not-ready")
                .filter(byCode::containsKey)
                .map(code -> cause(code, Objects.requireNonNull(byCode.get(code))))
                .toList();
    }

    private Cause cause(String code, List<Pod> pods) {
        Pod pod = pods.get(0);
        String text = "its pod " + pod.name() + " does not serve" + lastEnd(pod)
                + detail(pod).map(line -> "\n" + line).orElse("");
        return new Cause(code, pods.size(), text);
    }

    private static String codeOf(Pod pod) {
        return !pod.isBound() ? "pending" : lastEnd(pod).isEmpty() ? "not-ready" : Symptom.CRASH_LOOP;
    }

    static Cause restarts(Pod pod) {
        return new Cause(Symptom.CRASH_LOOP, 1, "its containers restart" + lastEnd(pod));
    }

    /** What the pod's status leaves unsaid. */
    Optional<String> detail(Pod pod) {
        return pod.isBound() ? kubeletsWarning(pod) : whatItAsksFor(pod);
    }

    private static String lastEnd(Pod pod) {
        for (ContainerStatus container : pod.status().allContainers()) {
            if (container.lastState() instanceof ContainerState.Terminated end) {
                return ": " + container.name() + " exited with " + end.exitCode() + " (" + end.reason() + ")";
            }
        }
        return "";
    }

    /** The pod's status does not tell of a failing probe or mount. */
    private Optional<String> kubeletsWarning(Pod pod) {
        return Optional.ofNullable(aftermath.warnings.get(pod.key()))
                .filter(event -> !event.reason().matches("Failed|FailedScheduling"))
                .map(event -> event.reason() + ": " + event.message().strip());
    }

    /** The scheduler's message names what is lacking, but not how much, or which label. */
    private static Optional<String> whatItAsksFor(Pod pod) {
        Condition scheduled = pod.status().conditions().get(Condition.POD_SCHEDULED);
        String message = scheduled == null ? "" : scheduled.message();
        Fields requests = pod.spec().requests().toFields();
        String lacking = requests.keys().stream()
                .filter(name -> message.contains("Insufficient " + name))
                .map(name -> name + "=" + requests.get(name))
                .collect(Collectors.joining(", "));
        Fields selector = pod.spec().fields().object("nodeSelector");
        if (!lacking.isEmpty()) {
            return Optional.of("it requests " + lacking);
        }
        return message.contains("affinity/selector") && !selector.isEmpty()
                ? Optional.of("its nodeSelector is " + Selector.matching(Labels.of(selector)))
                : Optional.empty();
    }
}
