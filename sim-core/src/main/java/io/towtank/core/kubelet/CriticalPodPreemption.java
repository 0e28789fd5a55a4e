package io.towtank.core.kubelet;

import io.towtank.core.engine.Rng;
import io.towtank.core.kubelet.Admission.Refusal;
import io.towtank.core.kubelet.Admission.Shortage;
import io.towtank.core.model.Pod;
import io.towtank.core.model.QosClass;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses the pods that die for a critical one. It goes by QoS class and size; priority and budgets play no part. */
final class CriticalPodPreemption {
    private final List<Shortage> shortages;
    private final List<PodWorker> candidates = new ArrayList<>();

    CriticalPodPreemption(Pod critical, List<Shortage> shortages, Collection<PodWorker> admitted) {
        this.shortages = shortages;
        for (PodWorker worker : admitted) {
            Long own = critical.specFields().number("priority");
            Long other = worker.pod().specFields().number("priority");
            if (!worker.isCritical() || (own != null && other != null && other < own)) {
                candidates.add(worker);
            }
        }
    }

    /** The refusal, if there is too little room even with all candidates gone. */
    @Nullable
    Refusal refusalWithoutVictims() {
        long[] left = leftWithout(candidates);
        StringBuilder lacking = new StringBuilder();
        for (int i = 0; i < left.length; i++) {
            if (left[i] > 0) {
                lacking.append("(res: " + shortages.get(i).resource() + ", q: " + left[i] + "), ");
            }
        }
        return lacking.isEmpty()
                ? null
                : new Refusal(
                        "UnexpectedAdmissionError",
                        "Unexpected error while attempting to recover from admission failure: preemption: error"
                                + " finding a set of pods to preempt: no set of running pods found to reclaim resources: ["
                                + lacking + "]");
    }

    /** In the order in which they are stopped. Each class gives only what the lower ones cannot. */
    List<PodWorker> victims(Rng random) {
        List<PodWorker> victims = new ArrayList<>();
        List<PodWorker> lower = new ArrayList<>(candidates);
        random.shuffle(lower);
        for (QosClass qos : List.of(QosClass.GUARANTEED, QosClass.BURSTABLE, QosClass.BEST_EFFORT)) {
            List<PodWorker> ofClass = new ArrayList<>(lower);
            ofClass.removeIf(worker -> worker.pod().spec().qosClass() != qos);
            lower.removeAll(ofClass);
            List<PodWorker> gone = new ArrayList<>(lower);
            gone.addAll(victims);
            for (int picked = 0; distance(leftWithout(gone), null) > 0; picked++) {
                long[] left = leftWithout(gone);
                PodWorker nearest = ofClass.stream()
                        .min(Comparator.<PodWorker>comparingDouble(worker -> distance(left, worker))
                                .thenComparingLong(worker -> worker.requests.memory())
                                .thenComparingLong(worker -> worker.requests.cpu()))
                        .orElseThrow();
                ofClass.remove(nearest);
                gone.add(nearest);
                victims.add(picked, nearest);
            }
        }
        return victims;
    }

    private long[] leftWithout(List<PodWorker> gone) {
        long[] left = new long[shortages.size()];
        for (int i = 0; i < left.length; i++) {
            left[i] = shortages.get(i).amount();
            for (PodWorker worker : gone) {
                left[i] -= worker.requests.get(shortages.get(i).resource());
            }
        }
        return left;
    }

    /** The sum of the squares of the shares of the shortages that are left when that pod is gone too. */
    private double distance(long[] left, @Nullable PodWorker worker) {
        double sum = 0;
        for (int i = 0; i < left.length; i++) {
            long freed =
                    worker == null ? 0 : worker.requests.get(shortages.get(i).resource());
            double share = left[i] > freed ? (double) (left[i] - freed) / (double) left[i] : 0;
            sum += share * share;
        }
        return sum;
    }
}
