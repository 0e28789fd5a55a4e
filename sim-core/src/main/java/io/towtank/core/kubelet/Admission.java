package io.towtank.core.kubelet;

import io.towtank.core.model.HostPort;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.QosClass;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Taint;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The kubelet's admission check. It has fewer predicates than the scheduler, but a more recent view of its node. */
final class Admission {
    private static final Taint MEMORY_PRESSURE = Taint.of(Taint.MEMORY_PRESSURE, Taint.Effect.NO_SCHEDULE);

    static final Refusal SHUTTING_DOWN = new Refusal("NodeShutdown", "Pod was rejected as the node is shutting down.");

    record Refusal(String reason, String message) {
        String statusMessage() {
            return "Pod was rejected: " + message;
        }
    }

    /** A resource of which the node has too little left. */
    record Shortage(String resource, long requested, long used, long capacity) {
        long amount() {
            return requested - (capacity - used);
        }

        Refusal refusal() {
            return new Refusal(
                    "OutOf" + resource,
                    "Node didn't have enough resource: " + resource + ", requested: " + requested + ", used: " + used
                            + ", capacity: " + capacity);
        }
    }

    private Admission() {}

    /** Whether it may preempt, and is spared from eviction. */
    static boolean isCritical(Pod pod, boolean isStatic) {
        return isStatic || pod.spec().priority() >= PodSpec.CRITICAL_PRIORITY;
    }

    /** The refusal of a pod that is not critical, by a node with those pressure conditions. */
    static @Nullable Refusal underPressure(PodSpec spec, List<String> conditions) {
        if (conditions.isEmpty()) {
            return null;
        }
        boolean spared = conditions.equals(List.of(NodeStatus.MEMORY_PRESSURE))
                && (spec.qosClass() != QosClass.BEST_EFFORT || MEMORY_PRESSURE.isToleratedBy(spec.tolerations()));
        return spared
                ? null
                : new Refusal("Evicted", "The node had condition: [" + String.join(" ", conditions) + "]. ");
    }

    /** In the order in which the kubelet names them. */
    static List<Shortage> shortages(Resources wanted, Resources used, Node node) {
        Resources room = node.allocatable();
        List<Shortage> found = new ArrayList<>(0);
        check(found, Resources.PODS, wanted.pods(), used.pods(), room.pods());
        check(found, Resources.CPU, wanted.cpu(), used.cpu(), room.cpu());
        check(found, Resources.MEMORY, wanted.memory(), used.memory(), room.memory());
        check(
                found,
                Resources.EPHEMERAL_STORAGE,
                wanted.ephemeralStorage(),
                used.ephemeralStorage(),
                room.ephemeralStorage());
        for (String name : wanted.otherNames()) {
            // An extended resource that the node does not list may be one of the whole cluster.
            if (name.indexOf('/') < 0 || node.status().object("allocatable").has(name)) {
                check(found, name, wanted.get(name), used.get(name), room.get(name));
            }
        }
        return found;
    }

    private static void check(List<Shortage> found, String resource, long requested, long used, long capacity) {
        if (requested > 0 && requested > capacity - used) {
            found.add(new Shortage(resource, requested, used, capacity));
        }
    }

    /** Returns the first reason to reject the pod that preemption cannot resolve. */
    static @Nullable Refusal mismatch(Pod pod, boolean isStatic, Node node, Collection<PodWorker> admitted) {
        PodSpec spec = pod.spec();
        if (!spec.nodeAffinity().matches(node)) {
            return predicate("NodeAffinity", "didn't match Pod's node affinity/selector");
        }
        for (HostPort port : spec.hostPorts()) {
            for (PodWorker other : admitted) {
                if (other.pod().spec().hostPorts().stream().anyMatch(port::conflictsWith)) {
                    return predicate("NodePorts", "didn't have free ports for the requested pod ports");
                }
            }
        }
        for (Taint taint : node.taints()) {
            if (!isStatic && taint.effect() == Taint.Effect.NO_EXECUTE && !taint.isToleratedBy(spec.tolerations())) {
                return predicate("TaintToleration", "had taints that the pod didn't tolerate");
            }
        }
        return null;
    }

    private static Refusal predicate(String name, String problem) {
        return new Refusal(name, "Predicate " + name + " failed: node(s) " + problem);
    }
}
