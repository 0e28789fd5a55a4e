package io.towtank.core.kubelet;

import io.towtank.core.model.Condition;
import io.towtank.core.model.Conditions;
import io.towtank.core.model.ContainerStatus;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.PodStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/**
 * What the kubelet knew of a pod at one moment. It is laid over the pod's status when it reaches the API.
 *
 * @param addresses the status's fields for the IP addresses of the pod and its host
 */
record StatusUpdate(
        long time,
        long startTime,
        Phase phase,
        StopReason stopReason,
        boolean hasSandbox,
        boolean initialized,
        boolean containersReady,
        List<ContainerStatus> init,
        List<ContainerStatus> main,
        Fields addresses)
        implements UnaryOperator<Pod> {

    /** Of a pod that is up at that moment, as if it had always been. */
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
                true,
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
        own.add(
                initialized
                        ? Condition.of("Initialized", true, init.isEmpty() ? startTime : time)
                        : Condition.of(
                                "Initialized", false, "ContainersNotInitialized", unready("incomplete", init), time));
        String gate = containersReady ? closedGate(pod) : "";
        own.add(
                gate.isEmpty()
                        ? readiness(Condition.READY)
                        : Condition.of(Condition.READY, false, "ReadinessGatesNotReady", gate, time));
        own.add(readiness("ContainersReady"));
        if (!old.conditions().isTrue(Condition.POD_SCHEDULED)) {
            own.add(Condition.of(Condition.POD_SCHEDULED, true, startTime));
        }
        PodStatus status = old.withPhase(phase)
                .withConditions(merge(own, old.conditions()))
                .withStartTime(startTime)
                .withContainers(init, main)
                .withOther(
                        Fields.builder().putAll(addresses).putAll(old.other()).build());
        return pod.withStatus(
                phase == Phase.FAILED ? status.withReason(stopReason.reason(), stopReason.message()) : status);
    }

    /** Why a readiness gate keeps the pod from being Ready, or an empty text. */
    static String closedGate(Pod pod) {
        for (Fields gate : pod.specFields().objects("readinessGates")) {
            String type = gate.string("conditionType", "");
            Condition condition = pod.status().conditions().get(type);
            if (condition == null) {
                return "corresponding condition of pod readiness gate \"" + type + "\" does not exist.";
            } else if (!condition.isTrue()) {
                return "the status of pod readiness gate \"" + type + "\" is not \"True\", but " + condition.status();
            }
        }
        return "";
    }

    private Condition readiness(String type) {
        if (containersReady) {
            return Condition.of(type, true, time);
        }
        return phase.isFinished()
                ? Condition.of(type, false, phase == Phase.SUCCEEDED ? "PodCompleted" : "PodFailed", "", time)
                : Condition.of(type, false, "ContainersNotReady", unready("unready", main), time);
    }

    private static String unready(String word, List<ContainerStatus> containers) {
        StringJoiner names = new StringJoiner(" ", "containers with " + word + " status: [", "]");
        for (ContainerStatus container : containers) {
            if (!container.ready()) {
                names.add(container.name());
            }
        }
        return names.toString();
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
            } else if (own.get(place).status().equals(earlier.status())) {
                own.set(place, own.get(place).withSince(earlier.since()));
            }
        }
        return new Conditions(own);
    }
}
