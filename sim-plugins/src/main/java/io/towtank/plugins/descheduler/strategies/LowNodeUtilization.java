package io.towtank.plugins.descheduler.strategies;

import static io.towtank.plugins.descheduler.strategies.Validation.require;

import io.towtank.core.diagnostic.Gap;
import io.towtank.core.kubelet.Usage;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Node;
import io.towtank.core.model.Resources;
import io.towtank.core.text.Words;
import io.towtank.plugins.descheduler.BalanceStrategy;
import io.towtank.plugins.descheduler.Pass;
import io.towtank.plugins.descheduler.PolicyReview;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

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
            require(
                    thresholds.keySet().equals(targetThresholds.keySet()),
                    "targetThresholds",
                    "thresholds and targetThresholds configured different resources");
            thresholds.forEach((resource, percent) -> require(
                    useDeviationThresholds || percent <= targetThresholds.getOrDefault(resource, 0.0),
                    "thresholds",
                    "thresholds' " + resource + " percentage is greater than targetThresholds'"));
        }
    }

    record EvictionLimits(Optional<Long> node) {
        EvictionLimits {
            Validation.checkNotNegative(node.orElse(0L), "node");
        }
    }

    record Prometheus(Optional<String> query) {}

    record MetricsUtilization(boolean metricsServer, Optional<String> source, Optional<Prometheus> prometheus) {
        MetricsUtilization {
            boolean kubernetes = source.orElse("").equals(KUBERNETES_METRICS);
            require(
                    !kubernetes || !metricsServer,
                    "metricsServer",
                    "it is not allowed to set both \"KubernetesMetrics\" source and metricsServer");
            require(
                    !kubernetes || prometheus.isEmpty(),
                    "prometheus",
                    "prometheus configuration is not allowed to set when source is set to \"KubernetesMetrics\"");
            require(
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
        args.metricsUtilization().ifPresent(metrics -> reviewMetrics(metrics, args, review));
        return args;
    }

    private static void reviewMetrics(MetricsUtilization metrics, Args args, PolicyReview review) {
        Input field = review.args().get("metricsUtilization");
        String source = metrics.source().orElse("");
        if (metrics.isFromMetricsServer()) {
            if (!hasMetricsProvider(review.policy())) {
                String fix = "add metricsProviders: [{source: KubernetesMetrics}] beside profiles";
                review.skipProfile(field, "metrics client not initialized; " + fix);
            } else if (isMeasurable(args)) {
                review.report(METRICS.everywhere(field.error(
                        "the moving average of usage is not modelled, so a real descheduler sees a change later")));
            }
            if (!isMeasurable(args)) {
                review.warn(
                        field, "the metrics server knows only cpu, memory and pods, so this strategy evicts nothing");
            }
        } else if (source.equals(PROMETHEUS)) {
            review.report(METRICS.everywhere(
                    field.error("Prometheus queries are not modelled, so this strategy evicts nothing here")));
        } else {
            review.skipProfile(field, Words.unknown("metrics source", source, List.of(KUBERNETES_METRICS, PROMETHEUS)));
        }
    }

    private static boolean hasMetricsProvider(Input policy) {
        return policy.get("metricsCollector").get("enabled").bool(false)
                || policy.get("metricsProviders").elements().stream()
                        .anyMatch(provider -> provider.get("source").string("").equals(KUBERNETES_METRICS));
    }

    private static boolean isMeasurable(Args args) {
        return List.of(Resources.CPU, Resources.MEMORY, Resources.PODS)
                .containsAll(args.thresholds().keySet());
    }

    @Override
    public void balance(Args args, Pass pass) {
        List<NodeUsage> usages = measureNodes(args, pass);
        Map<String, Double> low =
                args.useDeviationThresholds() ? aroundMean(usages, args.thresholds(), -1) : args.thresholds();
        Map<String, Double> high = args.useDeviationThresholds()
                ? aroundMean(usages, args.targetThresholds(), 1)
                : args.targetThresholds();
        List<NodeUsage> under = new ArrayList<>();
        List<NodeUsage> over = new ArrayList<>();
        for (NodeUsage each : usages) {
            if (!each.node.isUnschedulable() && !each.isAbove(low)) {
                under.add(each);
            } else if (each.isAbove(high)) {
                over.add(each);
            }
        }
        if (under.isEmpty() || under.size() <= args.numberOfNodes() || over.isEmpty()) {
            return;
        }
        UtilizationEvictor evictor = new UtilizationEvictor(pass, under, high);
        over.sort(Comparator.comparingLong(each -> -each.rawSum(evictor.resources)));
        Set<String> sources = over.stream().map(each -> each.node.name()).collect(Collectors.toSet());
        Predicate<Node> isDestination = node -> !sources.contains(node.name());
        // The journal's cause is the underutilized node that changed last, which has usually just joined.
        Comparator<NodeUsage> byVersion =
                Comparator.comparingLong(each -> each.node.meta().version());
        Node cause = Collections.max(under, byVersion).node;
        long maxPerNode = args.evictionLimits().flatMap(EvictionLimits::node).orElse(Long.MAX_VALUE);
        evictor.forEachCandidate(over, args::isEvictable, (source, pod) -> {
            if (source.evictedPods >= maxPerNode
                    || evictor.resources.stream().allMatch(resource -> source.room(resource, high) >= 0)) {
                return;
            }
            Optional<Resources> podUsage = args.metricsUtilization().isEmpty()
                    ? Optional.of(evictor.requestsOf(pod))
                    : pass.usage(pod).map(measured -> toResources(measured, 1));
            Supplier<String> percentages = source.describe(high);
            Supplier<String> why = () ->
                    "its node is overutilized (" + percentages.get() + "), and " + cause.name() + " is underutilized";
            podUsage.ifPresent(freed ->
                    evictor.evict(source, pod, freed, why).causedBy(cause).towards(isDestination));
        });
    }

    /** Returns an empty list if any node's usage is unknown, since upstream then gives up. */
    private static List<NodeUsage> measureNodes(Args args, Pass pass) {
        List<NodeUsage> usages = new ArrayList<>();
        for (Node node : pass.nodes()) {
            Resources usage = pass.requested(node);
            if (args.metricsUtilization().isPresent()) {
                Optional<Usage> measured = pass.usage(node);
                if (measured.isEmpty()
                        || !args.metricsUtilization().get().isFromMetricsServer()
                        || !isMeasurable(args)) {
                    return List.of();
                }
                usage = toResources(measured.get(), usage.pods());
            }
            usages.add(new NodeUsage(node, usage));
        }
        return usages;
    }

    private static Resources toResources(Usage usage, long pods) {
        return Resources.NONE
                .with(Resources.CPU, usage.cpu())
                .with(Resources.MEMORY, usage.memory())
                .with(Resources.PODS, pods);
    }

    /** Returns thresholds that deviate from the mean utilization. The mean is not weighted by node size. */
    private static Map<String, Double> aroundMean(List<NodeUsage> usages, Map<String, Double> deviations, int sign) {
        Map<String, Double> bounds = new LinkedHashMap<>();
        deviations.forEach((resource, deviation) -> {
            double sum = 0;
            int count = 0;
            for (NodeUsage each : usages) {
                sum += each.percent(resource);
                count += each.declares(resource) ? 1 : 0;
            }
            bounds.put(resource, Math.max(0, Math.min(100, sum / Math.max(1, count) + sign * deviation)));
        });
        return bounds;
    }
}
