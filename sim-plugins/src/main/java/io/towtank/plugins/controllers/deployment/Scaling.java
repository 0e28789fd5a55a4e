package io.towtank.plugins.controllers.deployment;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Spreads a change of a Deployment's {@code replicas} over its sets, without moving the rollout on. */
final class Scaling {
    private Scaling() {}

    /** Whether a set with pods was sized for another number of replicas. */
    static boolean isDue(ReplicaSets sets) {
        int replicas = sets.spec.replicas();
        for (ScaledReplicaSet member : sets.all) {
            if (member.size > 0 && member.marks.desired().orElse(replicas) != replicas) {
                return true;
            }
        }
        return false;
    }

    static void apply(ReplicaSets sets, int formerReplicas) {
        List<ScaledReplicaSet> active = new ArrayList<>(sets.all);
        active.removeIf(member -> member.size == 0);
        int replicas = sets.spec.replicas();
        ScaledReplicaSet current = sets.current;
        if (active.size() <= 1 && !sets.all.isEmpty()) {
            ScaledReplicaSet latest = current != null ? current : sets.all.get(sets.all.size() - 1);
            ScaledReplicaSet only = active.isEmpty() ? latest : active.get(0);
            if (only.size != replicas) {
                sets.scale(only, replicas);
            }
        } else if (current != null
                && current.size == replicas
                && current.available == replicas
                && current.marks.desired().orElse(-1) == replicas) {
            active.remove(current);
            active.forEach(member -> sets.scale(member, 0));
        } else if (sets.spec.rolling() && !active.isEmpty()) {
            inProportion(sets, active, formerReplicas);
        }
    }

    private static void inProportion(ReplicaSets sets, List<ScaledReplicaSet> active, int formerReplicas) {
        int allowed = sets.spec.replicas() == 0 ? 0 : sets.spec.maxReplicas();
        int change = allowed - sets.totalSize();
        // Largest first; of equals, the newer grows first and the older shrinks first.
        active.sort(Comparator.<ScaledReplicaSet>comparingInt(member -> -member.size)
                .thenComparing(change > 0 ? ScaledReplicaSet.OLDEST_FIRST.reversed() : ScaledReplicaSet.OLDEST_FIRST));
        int[] sizes = new int[active.size()];
        int left = change;
        for (int i = 0; i < sizes.length; i++) {
            ScaledReplicaSet member = active.get(i);
            long former = member.marks.max().orElse(0) > 0 ? member.marks.max().orElse(0) : formerReplicas;
            int fair = former == 0 ? 0 : (int) Math.round((double) member.size * allowed / former) - member.size;
            int share = left == 0 ? 0 : change > 0 ? Math.min(fair, left) : Math.max(fair, left);
            sizes[i] = member.size + share;
            left -= share;
        }
        sizes[0] = Math.max(0, sizes[0] + left);
        for (int i = 0; i < sizes.length; i++) {
            sets.scale(active.get(i), sizes[i]);
        }
    }
}
