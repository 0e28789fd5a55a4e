package io.towtank.plugins.controllers.deployment;

import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.workload.Dependents;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A Deployment's ReplicaSets. Each version of one is read once, however many syncs see it. */
final class DeploymentSets extends Dependents<Unstructured> {
    /** In the order of the members. */
    private List<ScaledReplicaSet> known = List.of();

    private @Nullable List<ScaledReplicaSet> oldestFirst;

    @Override
    protected void count(Unstructured member, int sign) {
        oldestFirst = null;
    }

    /** The sets at the sizes that the view shows. The list stays as it is when they change. */
    List<ScaledReplicaSet> beginSync() {
        if (oldestFirst == null) {
            List<ScaledReplicaSet> sets = new ArrayList<>(members().size());
            for (Unstructured set : members()) {
                sets.add(
                        sets.size() < known.size() ? known.get(sets.size()).following(set) : new ScaledReplicaSet(set));
            }
            known = sets;
            oldestFirst = new ArrayList<>(sets);
            oldestFirst.sort(ScaledReplicaSet.OLDEST_FIRST);
        }
        oldestFirst.forEach(ScaledReplicaSet::resetSize);
        return oldestFirst;
    }
}
