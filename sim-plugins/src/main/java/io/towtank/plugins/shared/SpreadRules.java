package io.towtank.plugins.shared;

import io.towtank.core.model.Labels;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Selector;
import io.towtank.core.model.SpreadConstraint;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Toleration;
import java.util.List;

/** What the scheduler, the descheduler and Karpenter read alike in a spread constraint. */
public final class SpreadRules {
    private SpreadRules() {}

    /** The API server folds {@code matchLabelKeys} in, but not for a pod from a dump of an older cluster. */
    public static Selector selectorOf(SpreadConstraint constraint, Pod pod) {
        Selector selector = constraint.selector();
        for (String key : constraint.fields().strings("matchLabelKeys")) {
            String value = pod.labels().get(key);
            if (value != null) {
                Selector own = Selector.matching(Labels.of(key, value));
                selector = selector.requirements().containsAll(own.requirements()) ? selector : selector.and(own);
            }
        }
        return selector;
    }

    /** Whether the node counts under {@code nodeTaintsPolicy: Honor}, which overlooks PreferNoSchedule. */
    public static boolean tolerate(List<Toleration> tolerations, Node node) {
        return Taint.firstUntolerated(node.taints(), tolerations, false) == null;
    }
}
