package io.towtank.plugins.rollouts;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The sizes of the canary and the stable ReplicaSet. */
record CanarySizes(int canary, int stable) {
    /**
     * The sizes whose ratio is nearest to the weight. They may add up to one more than the replicas, and neither is 0
     * unless the weight says so.
     */
    static CanarySizes forWeight(int replicas, int weight, boolean maySurge) {
        int down = replicas * weight / 100;
        int up = (replicas * weight + 99) / 100;
        boolean mayBeEmpty = weight == 0 || weight == 100 || (replicas == 1 && !maySurge);
        List<CanarySizes> options = new ArrayList<>();
        for (int total = replicas; replicas > 0 && total <= replicas + (maySurge ? 1 : 0); total++) {
            if (up < total || mayBeEmpty) {
                options.add(new CanarySizes(up, total - up));
            }
            if (total * weight % 100 != 50 && (down > 0 || mayBeEmpty)) {
                options.add(new CanarySizes(down, total - down));
            }
        }
        return options.stream()
                .min(Comparator.comparingDouble(
                        sizes -> Math.abs(100.0 * sizes.canary / (sizes.canary + sizes.stable) - weight)))
                .orElse(new CanarySizes(0, replicas));
    }

    /** The next sizes on the way to that weight, within {@code maxSurge} and {@code maxUnavailable}. */
    static CanarySizes towards(int weight, RolloutSpec spec, RolloutSets sets) {
        RevisionSet canary = sets.current;
        RevisionSet stable = sets.outgoing();
        CanarySizes goal = stable == null
                ? new CanarySizes(spec.replicas(), 0)
                : forWeight(spec.replicas(), weight, spec.maxSurge() > 0);
        Side newer = new Side(canary.size, canary.available, goal.canary);
        Side older = stable == null ? new Side(0, 0, 0) : new Side(stable.size, stable.available, goal.stable);

        int room = Math.max(0, spec.replicas() + spec.maxSurge() - sets.total(member -> member.size));
        newer.grow(room - older.grow(room));
        // Other old sets go before either of these shrinks.
        if (sets.others.stream().allMatch(member -> member.size == 0)) {
            if (goal.canary < canary.size) {
                newer.shrinkBeside(older, spec);
            } else if (stable != null) {
                older.shrinkBeside(newer, spec);
            }
        }
        return new CanarySizes(newer.next, older.next);
    }

    private static final class Side {
        final int size;
        final int available;
        final int goal;
        int next;

        Side(int size, int available, int goal) {
            this.size = size;
            this.available = available;
            this.goal = goal;
            this.next = size;
        }

        int grow(int room) {
            int added = Math.min(room, Math.max(0, goal - size));
            next += added;
            return added;
        }

        void shrinkBeside(Side other, RolloutSpec spec) {
            int spare = size + Math.min(other.size, other.available) - spec.minAvailable();
            if (spare <= 0) {
                return;
            }
            if (size > goal) {
                next = Math.max(goal, size - spare);
            }
            // After a scale-down of the Rollout, the other set gives up its excess, but for the pods that must serve.
            int most = spec.replicas() + spec.maxSurge();
            other.next -= Math.max(0, next + other.next - most);
            int lacking = spec.minAvailable() - Math.min(available, next) - Math.min(other.available, other.next);
            other.next += Math.max(0, Math.min(other.available - other.next, lacking));
            other.next = Math.max(0, other.next);
            next = Math.max(0, Math.min(next, most - other.next));
        }
    }
}
