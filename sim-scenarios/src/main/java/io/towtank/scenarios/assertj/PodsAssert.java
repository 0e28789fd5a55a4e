package io.towtank.scenarios.assertj;

import io.towtank.core.Manifests;
import io.towtank.core.api.rules.Columns;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Node;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.assertj.core.api.Assertions;
import org.assertj.core.api.ListAssert;

/** Assertions on pods. A terminating pod is neither ready, running nor pending, whatever its status says. */
public final class PodsAssert extends SelectionAssert<PodsAssert, Pod> {
    PodsAssert(FailureMessages messages, Selection<Pod> selection) {
        super(messages, selection, PodsAssert.class);
    }

    /**
     * Those that the API shows as Ready, and neither finished nor terminating. A dead node's pods stay so until its
     * silence is noticed: for what really serves, see {@link SimulationAssert#availability}.
     */
    public PodsAssert ready() {
        return narrowed("ready", PodsAssert::isReady);
    }

    /** In the phase Running, which a dead node's pods keep: {@link #ready()} is mostly what you want. */
    public PodsAssert running() {
        return inPhase(Phase.RUNNING);
    }

    /** In the phase Pending, with a node or without. */
    public PodsAssert pending() {
        return inPhase(Phase.PENDING);
    }

    /** In the phase Succeeded, and not terminating. */
    public PodsAssert succeeded() {
        return inPhase(Phase.SUCCEEDED);
    }

    /** In the phase Failed, as when a kubelet has refused or evicted them, and not terminating. */
    public PodsAssert failed() {
        return inPhase(Phase.FAILED);
    }

    /** Those that were deleted but are not gone yet, in any phase. */
    public PodsAssert terminating() {
        return narrowed("terminating", Pod::isTerminating);
    }

    /** With that STATUS in {@code kubectl get pods}, such as {@code CrashLoopBackOff} or {@code OutOfpods}. */
    public PodsAssert withStatus(String status) {
        return narrowed(status, pod -> Columns.status(pod).equals(status));
    }

    /** The one called {@code NAMESPACE/NAME}, or those called {@code NAME} in any namespace. */
    public PodsAssert named(String name) {
        messages.warnIfNeverNamed(List.of(Kind.POD), name);
        return narrowed("named " + name, pod -> isNamed(pod.key(), name));
    }

    /** Fails if the cluster has never had that namespace. */
    public PodsAssert inNamespace(String namespace) {
        messages.requireKnown(
                info, Kind.NAMESPACE, namespace, pod -> pod.namespace().equals(namespace));
        return narrowed("in " + namespace, pod -> pod.namespace().equals(namespace));
    }

    /** Those that are bound to that node, in any phase; with {@code ""}, those without a node. Fails if the cluster has never had that node. */
    public PodsAssert onNode(String node) {
        if (!node.isEmpty()) {
            messages.requireKnown(info, Kind.NODE, node, pod -> pod.nodeName().equals(node));
        }
        return narrowed("on " + node, pod -> pod.nodeName().equals(node));
    }

    /** There are some, and all are ready. */
    public PodsAssert areReady() {
        return all("ready", PodsAssert::isReady);
    }

    /** There are some, each that is to run has a node with that label, and over the Ready nodes' domains most pods less fewest pods is at most {@code maxSkew}. */
    public PodsAssert areSpreadOver(String topologyKey, int maxSkew) {
        Map<String, String> domainOfNode = new HashMap<>();
        Set<String> outside = new HashSet<>(Set.of(""));
        Map<String, Integer> counts = new TreeMap<>();
        for (Node node : messages.simulation().server().list(Kind.NODE)) {
            String domain = node.labels().get(topologyKey);
            if (domain != null && node.isReady()) {
                domainOfNode.put(node.name(), domain);
                counts.put(domain, 0);
            } else if (domain == null) {
                outside.add(node.name());
            }
        }
        for (Pod pod : actual) {
            if (pod.isActive() && domainOfNode.containsKey(pod.nodeName())) {
                counts.merge(domainOfNode.get(pod.nodeName()), 1, Integer::sum);
            }
        }
        IntSummaryStatistics sizes =
                counts.values().stream().mapToInt(count -> count).summaryStatistics();
        List<Pod> unplaced = actual.stream()
                .filter(pod -> pod.isActive() && outside.contains(pod.nodeName()))
                .toList();
        if (sizes.getSum() == 0 || !unplaced.isEmpty() || sizes.getMax() - sizes.getMin() > maxSkew) {
            String expected =
                    "the " + selection.describe(true) + " to differ by at most " + maxSkew + " across " + topologyKey;
            String found = sizes.getSum() == 0
                    ? "none on a Ready node with that label"
                    : counts
                            + (unplaced.isEmpty()
                                    ? ""
                                    : ", and " + unplaced.size() + " without a node that has that label");
            throw messages.failure(info, expected, found, () -> evidence(actual));
        }
        return this;
    }

    /** As {@link #areSpreadOver}, for {@code topology.kubernetes.io/zone}. */
    public PodsAssert areSpreadOverZones(int maxSkew) {
        return areSpreadOver(Labels.ZONE, maxSkew);
    }

    /** Goes on with AssertJ's own assertions, on fabric8's pods. */
    public ListAssert<io.fabric8.kubernetes.api.model.Pod> asObjects() {
        return Assertions.assertThat(actual.stream()
                        .map(pod -> Manifests.toFabric8(pod, io.fabric8.kubernetes.api.model.Pod.class))
                        .toList())
                .as(info.description());
    }

    private PodsAssert inPhase(Phase phase) {
        return narrowed(phase.toString(), pod -> pod.phase() == phase && !pod.isTerminating());
    }

    private static boolean isReady(Pod pod) {
        return pod.isReady() && pod.isActive();
    }

    @Override
    PodsAssert with(Selection<Pod> narrower) {
        return new PodsAssert(messages, narrower);
    }

    @Override
    String evidence(List<Pod> shown) {
        return messages.pods(shown);
    }
}
