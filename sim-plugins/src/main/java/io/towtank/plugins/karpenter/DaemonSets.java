package io.towtank.plugins.karpenter;

import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The pods that the DaemonSets would put on a node, for which Karpenter keeps room. */
final class DaemonSets {
    /** @param terms the requirements of which a node must meet one */
    private record Daemon(PodSpec spec, List<Requirements> terms) {}

    private final List<Daemon> daemons = new ArrayList<>();

    /** Each spec is that of one of the set's pods if it has any, since admission adds requests and tolerations. */
    DaemonSets(List<Unstructured> sets, Function<Unstructured, @Nullable Pod> samples) {
        for (Unstructured set : sets) {
            PodSpec template =
                    PodSpec.of(set.spec().object("template").object("spec").without("nodeName"));
            Pod sample = samples.apply(set);
            if (!PodData.claimsDevices(template)) {
                daemons.add(new Daemon(
                        sample == null ? template : sample.spec(), PodData.requiredTerms(template.nodeAffinity())));
            }
        }
    }

    /** Whether some DaemonSet tolerates all those taints. */
    boolean tolerate(List<Taint> taints) {
        return daemons.stream()
                .anyMatch(daemon -> Taint.firstUntolerated(taints, daemon.spec().tolerations(), false) == null);
    }

    Resources requestsOn(StateNode node) {
        Resources sum = Resources.NONE;
        for (Daemon daemon : daemons) {
            if (Taint.firstUntolerated(node.taints(), daemon.spec().tolerations(), true) == null
                    && daemon.terms().get(0).matches(node.labels())) {
                sum = sum.plus(daemon.spec().requests());
            }
        }
        return sum;
    }

    /** The specs of the pods that could run on some node with these taints and requirements. */
    List<PodSpec> possibleOn(List<Taint> taints, Requirements requirements, Set<String> wellKnown) {
        return daemons.stream()
                .filter(daemon -> Taint.firstUntolerated(taints, daemon.spec().tolerations(), false) == null
                        && daemon.terms().stream().anyMatch(term -> requirements.conflict(term, wellKnown) == null))
                .map(Daemon::spec)
                .toList();
    }
}
