package io.towtank.plugins.controllers.replicaset;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.workload.Dependents;
import io.towtank.plugins.controllers.workload.PodTemplate;
import io.towtank.plugins.controllers.workload.Readiness;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A ReplicaSet's pods, with the counts of the active ones kept up as they change. */
final class ReplicaSetPods extends Dependents<Pod> {
    final Readiness readiness = new Readiness(this::forEachActive);
    /** Whether the last sync failed. Upstream syncs for any change to a pod, and each such sync then doubles the wait. */
    boolean refused;

    private int active;
    private Selector template = Selector.EVERYTHING;
    private Labels templateLabels = Labels.NONE;
    private int fullyLabeled;
    private @Nullable Blank blank;

    private record Blank(Fields template, Pod pod) {}

    /** The rankings that these pods bear on: the set's own, and those of its owner's other sets. */
    final List<DeletionRanking> listeners = new ArrayList<>(0);

    /** The order of deletion, kept up while the set is shrinking. */
    @Nullable
    DeletionRanking ranking;

    @Override
    protected void count(Pod pod, int sign) {
        if (pod.isActive()) {
            active += sign;
            fullyLabeled += isFullyLabeled(pod) ? sign : 0;
            readiness.count(pod, sign);
            // The loop runs backwards, since a listener may remove itself.
            for (int i = listeners.size() - 1; i >= 0; i--) {
                listeners.get(i).count(this, pod, sign);
            }
        }
    }

    @Override
    protected boolean matters(Pod before, Pod after) {
        return refused
                || before.isActive() != after.isActive()
                || Readiness.since(before) != Readiness.since(after)
                || !before.labels().equals(after.labels());
    }

    @Override
    protected boolean canClaim(Unstructured claimant, Pod pod) {
        return pod.isActive();
    }

    /** The pod to create. It is the same while the template is, so that replicas share their owner reference too. */
    Pod nextPod(Unstructured set, PodTemplate wanted) {
        if (blank == null || !blank.template().equals(wanted.fields())) {
            blank = new Blank(wanted.fields(), wanted.podOf(set));
        }
        return blank.pod();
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
