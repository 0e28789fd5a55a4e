package io.towtank.plugins.descheduler.internal;

import io.towtank.core.diagnostic.Gap;
import io.towtank.core.kubelet.Usage;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resources;
import io.towtank.core.text.Words;
import io.towtank.plugins.descheduler.BalanceStrategy;
import io.towtank.plugins.descheduler.EvictionRequest;
import io.towtank.plugins.descheduler.Pass;
import io.towtank.plugins.descheduler.PolicyReview;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Evicts pods from overutilized nodes, in the hope that the scheduler puts them on underutilized ones. */
final class LowNodeUtilization implements BalanceStrategy<LowNodeUtilization.Args> {
    private static final Gap METRICS = new Gap(
            "descheduler-metrics",
            "The descheduler measures utilization by a moving average of usage, or by Prometheus.");

    private static final String KUBERNETES_METRICS = "KubernetesMetrics";
    private static final String PROMETHEUS = "Prometheus";

    record Args(
            boolean useDeviationThresholds,
            Map<String, Double> thresholds,
            Map<String, Double> targetThresholds,
            int numberOfNodes,
            Optional<MetricsUtilization> metricsUtilization,
            Optional<Namespaces> evictableNamespaces,
            Optional<EvictionLimits> evictionLimits)
            implements UtilizationArgs {
        Args {
            UtilizationArgs.checkNamespaces(evictableNamespaces);
            UtilizationArgs.checkThresholds(thresholds, "thresholds", "thresholds config is not valid: ");
            UtilizationArgs.checkThresholds(
                    targetThresholds, "targetThresholds", "targetThresholds config is not valid: ");
            Checks.require(
                    thresholds.keySet().equals(targetThresholds.keySet()),
                    "targetThresholds",
                    "thresholds and targetThresholds configured different resources");
            thresholds.forEach((resource, percent) -> Checks.require(
                    useDeviationThresholds || percent <= targetThresholds.getOrDefault(resource, 0.0),
                    "thresholds",
                    "thresholds' " + resource + " percentage is greater than targetThresholds'"));
        }
    }

    record EvictionLimits(Optional<Long> node) {
        EvictionLimits {
            Checks.notNegative(node.orElse(0L), "node");
        }
    }

    record Prometheus(Optional<String> query) {}

    record MetricsUtilization(boolean metricsServer, Optional<String> source, Optional<Prometheus> prometheus) {
        MetricsUtilization {
            boolean kubernetes = source.orElse("").equals(KUBERNETES_METRICS);
            Checks.require(
                    !kubernetes || !metricsServer,
                    "metricsServer",
                    "it is not allowed to set both \"KubernetesMetrics\" source and metricsServer");
            Checks.require(
                    !kubernetes || prometheus.isEmpty(),
                    "prometheus",
                    "prometheus configuration is not allowed to set when source is set to \"KubernetesMetrics\"");
            Checks.require(
                    !source.orElse("").equals(PROMETHEUS)
                            || !prometheus.flatMap(Prometheus::query).orElse("").isEmpty(),
                    "prometheus",
                    "prometheus query is required when metrics source is set to \"Prometheus\"");
        }

        boolean isFromMetricsServer() {
            return metricsServer || source.orElse("").equals(KUBERNETES_METRICS);
        }
    }

    @Override
    public Class<Args> argsType() {
        return Args.class;
    }

    @Override
    public Args review(Args args, PolicyReview review) {
        args.reviewResources(review);
        Input written = review.args().get("metricsUtilization");
        args.metricsUtilization().ifPresent(metrics -> {
            if (metrics.isFromMetricsServer()) {
                if (!hasMetricsProvider(review.policy())) {
                    review.skipProfile(
                            written,
                            "metrics client not initialized; add metricsProviders: [{source: KubernetesMetrics}]"
                                    + " beside profiles");
                } else if (isMeasured(args)) {
                    review.report(METRICS.everywhere(written.error(
                            "the moving average of usage is not modelled, so a real descheduler sees a change later")));
                }
            } else if (metrics.source().orElse("").equals(PROMETHEUS)) {
                review.report(METRICS.everywhere(
                        written.error("Prometheus queries are not modelled, so this strategy evicts nothing here")));
            } else {
                review.skipProfile(
                        written,
                        Words.unknown(
                                "metrics source",
                                metrics.source().orElse(""),
                                List.of(KUBERNETES_METRICS, PROMETHEUS)));
            }
            if (metrics.isFromMetricsServer() && !isMeasured(args)) {
                review.warn(
                        written, "the metrics server knows only cpu, memory and pods, so this strategy evicts nothing");
            }
        });
        return args;
    }

    private static boolean hasMetricsProvider(Input policy) {
        return policy.get("metricsCollector").get("enabled").bool(false)
                || policy.get("metricsProviders").elements().stream()
                        .anyMatch(provider -> provider.get("source").string("").equals(KUBERNETES_METRICS));
    }

    private static boolean isMeasured(Args args) {
        return List.of(Resources.CPU, Resources.MEMORY, Resources.PODS)
                .containsAll(args.thresholds().keySet());
    }

    @Override
    public void balance(Args args, Pass pass) {
        List<NodeLoad> loads = loads(args, pass);
        Map<String, Double> low =
                args.useDeviationThresholds() ? aroundMean(loads, args.thresholds(), -1) : args.thresholds();
        Map<String, Double> high =
                args.useDeviationThresholds() ? aroundMean(loads, args.targetThresholds(), 1) : args.targetThresholds();
        List<NodeLoad> under = new ArrayList<>();
        List<NodeLoad> over = new ArrayList<>();
        for (NodeLoad load : loads) {
            if (!load.node().isUnschedulable() && !load.isAbove(low)) {
                under.add(load);
            } else if (load.isAbove(high)) {
                over.add(load);
            }
        }
        if (under.isEmpty() || under.size() <= args.numberOfNodes() || over.isEmpty()) {
            return;
        }
        List<String> resources = Transfer.resourcesOf(high);
        over.sort(Comparator.comparingLong(load -> -load.rawSum(resources)));
        Set<String> sources = new HashSet<>();
        over.forEach(load -> sources.add(load.node().name()));
        Node latest = Collections.max(
                        under,
                        Comparator.comparingLong(load -> load.node().meta().version()))
                .node();
        new Transfer(pass, under, high)
                .drain(over, new Relief(args, pass, high, resources, latest, node -> !sources.contains(node.name())));
    }

    /** None at all if the usage of one node is unknown, as upstream gives up then. */
    private static List<NodeLoad> loads(Args args, Pass pass) {
        List<NodeLoad> loads = new ArrayList<>();
        for (Node node : pass.nodes()) {
            Resources usage = pass.requested(node);
            if (args.metricsUtilization().isPresent()) {
                Optional<Usage> real = pass.usage(node);
                if (real.isEmpty() || !args.metricsUtilization().get().isFromMetricsServer() || !isMeasured(args)) {
                    return List.of();
                }
                usage = amounts(real.get(), usage.pods());
            }
            loads.add(new NodeLoad(node, usage));
        }
        return loads;
    }

    private static Resources amounts(Usage usage, long pods) {
        return Resources.NONE
                .with(Resources.CPU, usage.cpu())
                .with(Resources.MEMORY, usage.memory())
                .with(Resources.PODS, pods);
    }

    /** The mean is that of the nodes' percentages, whatever their sizes. */
    private static Map<String, Double> aroundMean(List<NodeLoad> loads, Map<String, Double> deviations, int sign) {
        Map<String, Double> bounds = new LinkedHashMap<>();
        deviations.forEach((resource, deviation) -> {
            double sum = 0;
            int count = 0;
            for (NodeLoad load : loads) {
                sum += load.percent(resource);
                count += load.declares(resource) ? 1 : 0;
            }
            bounds.put(resource, Math.max(0, Math.min(100, sum / Math.max(1, count) + sign * deviation)));
        });
        return bounds;
    }

    /** The cause is the underutilized node that changed last, which is most often the one that has just joined. */
    private record Relief(
            Args args,
            Pass pass,
            Map<String, Double> targets,
            List<String> resources,
            Node cause,
            Predicate<Node> notOver)
            implements Transfer.Rules {
        @Override
        public boolean takes(Pod pod) {
            return args.isEvictable(pod);
        }

        @Override
        public boolean goesOn(NodeLoad source, int evicted) {
            boolean above = false;
            for (String resource : resources) {
                above |= source.room(resource, targets) < 0;
            }
            return above
                    && evicted
                            < args.evictionLimits()
                                    .flatMap(EvictionLimits::node)
                                    .orElse(Long.MAX_VALUE);
        }

        @Override
        public @Nullable Resources usage(Pod pod) {
            return args.metricsUtilization().isEmpty()
                    ? Transfer.freedBy(pod, pass)
                    : pass.usage(pod).map(real -> amounts(real, 1)).orElse(null);
        }

        @Override
        public EvictionRequest evict(Pod pod, NodeLoad source) {
            Supplier<String> figures = source.compared(targets);
            String under = cause.name();
            return pass.evict(
                            pod,
                            () -> "its node is overutilized (" + figures.get() + "), and " + under
                                    + " is underutilized")
                    .causedBy(cause)
                    .towards(notOver);
        }
    }
}
