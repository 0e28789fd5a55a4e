package io.towtank.plugins.controllers.internal.replicaset;

import io.towtank.core.model.Labels;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.internal.workload.Dependents;
import io.towtank.plugins.controllers.internal.workload.Readiness;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A ReplicaSet's pods, with the counts of the active ones kept up as they change. */
final class Replicas extends Dependents<Pod> {
    final Readiness readiness = new Readiness();
    private int active;
    private Selector template = Selector.EVERYTHING;
    private Labels templateLabels = Labels.NONE;
    private int fullyLabeled;

    /** The last ranking of victims, while no pod has come or changed since. */
    @Nullable
    Ranking ranking;

    @Override
    protected void count(Pod pod, int sign) {
        if (pod.isActive()) {
            active += sign;
            fullyLabeled += isFullyLabeled(pod) ? sign : 0;
            readiness.count(pod, sign);
            ranking = sign > 0 ? null : ranking;
        }
    }

    @Override
    protected boolean matters(Pod before, Pod after) {
        return before.isActive() != after.isActive()
                || Readiness.since(before) != Readiness.since(after)
                || !before.labels().equals(after.labels());
    }

    @Override
    protected boolean canClaim(Unstructured claimant, Pod pod) {
        return pod.isActive();
    }

    int active() {
        return active;
    }

    void forEachActive(Consumer<Pod> action) {
        for (Pod pod : members()) {
            if (pod.isActive()) {
                action.accept(pod);
            }
        }
    }

    /** How many active pods have all these labels of the template. */
    int fullyLabeled(Labels labels) {
        if (!labels.equals(templateLabels)) {
            templateLabels = labels;
            template = Selector.matching(labels);
            fullyLabeled = 0;
            forEachActive(pod -> fullyLabeled += isFullyLabeled(pod) ? 1 : 0);
        }
        return fullyLabeled;
    }

    private boolean isFullyLabeled(Pod pod) {
        return pod.labels().equals(templateLabels) || template.matches(pod.labels());
    }
}
