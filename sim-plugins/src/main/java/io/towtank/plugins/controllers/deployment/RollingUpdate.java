package io.towtank.plugins.controllers.deployment;

/** One step of a rolling update: the new set grows if it can, and else the old ones shrink as far as they may. */
final class RollingUpdate {
    private RollingUpdate() {}

    static void step(ReplicaSets sets, ScaledReplicaSet current) {
        int replicas = sets.spec.replicas();
        int size = current.size >= replicas ? replicas : sets.grownSize(current.size);
        if (current.size != replicas) {
            boolean grows = size != current.size;
            sets.scale(current, size);
            if (grows) {
                return;
            }
        }
        int spare = sets.totalSize() - sets.spec.minAvailable() - (current.size - current.available);
        if (spare > 0 && dropUnavailable(sets, spare)) {
            dropAvailable(sets);
        }
    }

    /** Returns whether to continue, which is false after a set whose status still counts pods that it has deleted. */
    private static boolean dropUnavailable(ReplicaSets sets, int most) {
        int left = most;
        for (ScaledReplicaSet member : sets.old) {
            int unavailable = member.size - member.available;
            if (left > 0 && member.size > 0 && unavailable != 0) {
                if (unavailable < 0) {
                    return false;
                }
                int dropped = Math.min(left, unavailable);
                sets.scale(member, member.size - dropped);
                left -= dropped;
            }
        }
        return true;
    }

    private static void dropAvailable(ReplicaSets sets) {
        int left = sets.total(member -> member.available) - sets.spec.minAvailable();
        for (ScaledReplicaSet member : sets.old) {
            int dropped = Math.min(left, member.size);
            if (dropped > 0) {
                sets.scale(member, member.size - dropped);
                left -= dropped;
            }
        }
    }
}
