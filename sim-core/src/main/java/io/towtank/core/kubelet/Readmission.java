package io.towtank.core.kubelet;

import io.towtank.core.kubelet.Admission.Refusal;
import io.towtank.core.kubelet.Admission.Shortage;
import io.towtank.core.model.Node;
import io.towtank.core.model.Resources;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** A restarted kubelet admits its pods anew, and stops those that no longer pass. */
final class Readmission {
    /** Critical pods go first, as they would preempt the others. */
    private static final Comparator<PodWorker> ORDER = Comparator.comparing((PodWorker worker) -> !worker.isCritical())
            .thenComparingLong(worker -> worker.pod().meta().creationTime());

    private Readmission() {}

    static void run(Collection<PodWorker> workers, Node node) {
        List<PodWorker> kept = new ArrayList<>();
        Resources used = Resources.NONE;
        for (PodWorker worker :
                workers.stream().filter(PodWorker::isActive).sorted(ORDER).toList()) {
            List<Shortage> shortages = Admission.shortages(worker.requests, used, node);
            Refusal refusal = shortages.isEmpty()
                    ? Admission.mismatch(worker.pod(), worker.isStatic, node, kept)
                    : shortages.get(0).refusal();
            if (refusal == null) {
                kept.add(worker);
                used = used.plus(worker.requests);
            } else {
                worker.note(() -> "the restarted kubelet admits its pods anew, and rejects this one");
                worker.warning(refusal.reason(), refusal::message);
                worker.stop(0, new StopReason(refusal.reason(), refusal.statusMessage(), "", false));
            }
        }
    }
}
