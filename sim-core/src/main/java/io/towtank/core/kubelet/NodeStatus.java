package io.towtank.core.kubelet;

import io.towtank.core.model.Condition;
import io.towtank.core.model.Conditions;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Node;
import java.util.List;

/** Builds the node conditions that a kubelet posts, with upstream's reasons and messages. */
final class NodeStatus {
    static final String MEMORY_PRESSURE = "MemoryPressure";
    static final String DISK_PRESSURE = "DiskPressure";
    static final List<String> PRESSURES = List.of(MEMORY_PRESSURE, DISK_PRESSURE, "PIDPressure");
    static final List<String> TYPES = List.of(MEMORY_PRESSURE, DISK_PRESSURE, "PIDPressure", Condition.READY);

    private NodeStatus() {}

    /** A condition with the reason and message that the kubelet gives it. One that is not the kubelet's gets none. */
    static Condition condition(String type, boolean holds, long now) {
        String amount = holds ? "Insufficient" : "Sufficient";
        String words = holds ? "kubelet has insufficient " : "kubelet has sufficient ";
        Condition condition =
                switch (type) {
                    case Condition.READY ->
                        holds
                                ? Condition.of(type, true, "KubeletReady", "kubelet is posting ready status", now)
                                : Condition.of(
                                        type, false, "KubeletNotReady", "container runtime network not ready", now);
                    case MEMORY_PRESSURE ->
                        Condition.of(type, holds, "KubeletHas" + amount + "Memory", words + "memory available", now);
                    case "PIDPressure" ->
                        Condition.of(type, holds, "KubeletHas" + amount + "PID", words + "PID available", now);
                    case DISK_PRESSURE ->
                        holds
                                ? Condition.of(type, true, "KubeletHasDiskPressure", "kubelet has disk pressure", now)
                                : Condition.of(
                                        type, false, "KubeletHasNoDiskPressure", "kubelet has no disk pressure", now);
                    default -> Condition.of(type, holds, now);
                };
        return condition.withTime("lastHeartbeatTime", now);
    }

    static Condition shuttingDown(long now) {
        return Condition.of(Condition.READY, false, "KubeletNotReady", "node is shutting down", now)
                .withTime("lastHeartbeatTime", now);
    }

    /** Returns the conditions of a node without any pressure. */
    static Conditions fresh(boolean ready, long now) {
        return new Conditions(TYPES.stream()
                .map(type -> condition(type, ready && type.equals(Condition.READY), now))
                .toList());
    }

    /** Returns the conditions of a node that has been healthy since that time. */
    static Conditions readySince(long since, long now) {
        return new Conditions(fresh(true, now).all().stream()
                .map(each -> each.withSince(since))
                .toList());
    }

    static boolean isUnknown(Node node, String type) {
        Condition condition = node.conditions().get(type);
        return condition != null && condition.status().equals("Unknown");
    }

    /** The fields of a pod's status that name its host's address. */
    static Fields hostAddresses(Node node) {
        for (Fields address : node.status().objects("addresses")) {
            if (address.string("type", "").equals("InternalIP")) {
                String ip = address.string("address", "");
                return Fields.of("hostIP", ip, "hostIPs", List.of(Fields.of("ip", ip)));
            }
        }
        return Fields.EMPTY;
    }
}
