package io.towtank.core.kubelet;

import io.towtank.core.model.Condition;
import io.towtank.core.model.Conditions;
import io.towtank.core.model.Container;
import io.towtank.core.model.ContainerStatus;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.PodStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * What the kubelet knew of a pod at one moment. It is laid over the pod's status when it reaches the API.
 *
 * @param incomplete the init containers and sidecars that the main containers still wait for
 * @param addresses the status's fields for the IP addresses of the pod and its host
 */
record StatusUpdate(
        long time,
        long startTime,
        Phase phase,
        StopReason stopReason,
        boolean hasSandbox,
        List<String> incomplete,
        boolean containersReady,
        List<ContainerStatus> init,
        List<ContainerStatus> main,
        Fields addresses)
        implements UnaryOperator<Pod> {

    /** Returns the status of a pod that is already running at that time. */
    static StatusUpdate running(PodSpec spec, long time, Fields addresses) {
        List<ContainerStatus> all = spec.allContainers().stream()
                .map(container -> Containers.assumed(container, time, true))
                .toList();
        int init = spec.initContainers().size();
        return new StatusUpdate(
                time,
                time,
                Phase.RUNNING,
                StopReason.PLAIN,
                true,
                List.of(),
                true,
                all.subList(0, init),
                all.subList(init, all.size()),
                addresses);
    }

    @Override
    public Pod apply(Pod pod) {
        PodStatus old = pod.status();
        if (old.phase().isFinished()) {
            return pod;
        }
        List<Condition> own = new ArrayList<>(6);
        Condition disruption = phase.isFinished() ? stopReason.condition(time) : null;
        if (disruption != null) {
            own.add(disruption);
        }
        own.add(Condition.of("PodReadyToStartContainers", hasSandbox, time));
        own.add(initialization());
        List<String> gates = containersReady ? unmetReadinessGates(pod) : List.of();
        Condition containers = containersCondition(pod.spec());
        own.add(
                gates.isEmpty()
                        ? Condition.of(
                                Condition.READY, containersReady, containers.reason(), containers.message(), time)
                        : Condition.of(
                                Condition.READY, false, "ReadinessGatesNotReady", String.join(", ", gates), time));
        own.add(containers);
        if (!old.conditions().isTrue(Condition.POD_SCHEDULED)) {
            own.add(Condition.of(Condition.POD_SCHEDULED, true, startTime));
        }
        PodStatus status = old.withPhase(phase)
                .withConditions(merge(own, old.conditions()))
                .withStartTime(startTime)
                .withContainers(init, main)
                .withOther(withAddresses(old.other()));
        boolean showsReason = phase == Phase.FAILED || (phase.isFinished() && stopReason.equals(StopReason.SHUTDOWN));
        return pod.withStatus(showsReason ? status.withReason(stopReason.reason(), stopReason.message()) : status);
    }

    /** Adds the addresses that the status lacks. Versions that have them all share their fields. */
    private Fields withAddresses(Fields shown) {
        if (shown.isEmpty()) {
            return addresses;
        }
        Fields all = shown;
        for (int i = 0; i < addresses.size(); i++) {
            all = all.withDefault(addresses.keyAt(i), addresses.valueAt(i));
        }
        return all;
    }

    /** Returns a message for each readiness gate that keeps the pod from being Ready. */
    static List<String> unmetReadinessGates(Pod pod) {
        List<Fields> gates = pod.specFields().objects("readinessGates");
        if (gates.isEmpty()) {
            return List.of();
        }
        List<String> closed = new ArrayList<>(1);
        for (Fields gate : gates) {
            String type = gate.string("conditionType", "");
            Condition condition = pod.status().conditions().get(type);
            if (condition == null) {
                closed.add("corresponding condition of pod readiness gate \"" + type + "\" does not exist.");
            } else if (!condition.isTrue()) {
                closed.add(
                        "the status of pod readiness gate \"" + type + "\" is not \"True\", but " + condition.status());
            }
        }
        return closed;
    }

    private Condition initialization() {
        if (!incomplete.isEmpty()) {
            return Condition.of(
                    "Initialized", false, "ContainersNotInitialized", listed("incomplete", incomplete), time);
        }
        String reason = phase == Phase.SUCCEEDED ? "PodCompleted" : "";
        return Condition.of("Initialized", true, reason, "", init.isEmpty() ? startTime : time);
    }

    private Condition containersCondition(PodSpec spec) {
        String type = "ContainersReady";
        if (containersReady) {
            return Condition.of(type, true, time);
        }
        if (phase.isFinished()) {
            return Condition.of(type, false, phase == Phase.SUCCEEDED ? "PodCompleted" : "PodFailed", "", time);
        }
        List<String> unready = new ArrayList<>();
        for (int i = 0; i < init.size() + main.size(); i++) {
            ContainerStatus container = i < init.size() ? init.get(i) : main.get(i - init.size());
            if (!container.ready() && spec.allContainers().get(i).role() != Container.Role.INIT) {
                unready.add(container.name());
            }
        }
        return Condition.of(type, false, "ContainersNotReady", listed("unready", unready), time);
    }

    private static String listed(String word, List<String> names) {
        return "containers with " + word + " status: [" + String.join(" ", names) + "]";
    }

    /** Keeps the conditions of others, and the transition time of any whose status stays. */
    private static Conditions merge(List<Condition> own, Conditions old) {
        int count = own.size();
        for (Condition earlier : old.all()) {
            int place = 0;
            while (place < count && !own.get(place).type().equals(earlier.type())) {
                place++;
            }
            if (place == count) {
                own.add(earlier);
            } else {
                own.set(place, own.get(place).after(earlier));
            }
        }
        return new Conditions(own);
    }
}
