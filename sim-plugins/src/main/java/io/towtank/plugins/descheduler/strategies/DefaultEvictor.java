package io.towtank.plugins.descheduler.strategies;

import io.towtank.core.manifest.Input;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.NamespacedIndex;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.descheduler.EvictionFilter;
import io.towtank.plugins.descheduler.Pass;
import io.towtank.plugins.descheduler.PolicyReview;
import io.towtank.plugins.descheduler.PreEvictionFilter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Protects pods from eviction. Every profile has this filter. */
final class DefaultEvictor implements EvictionFilter<DefaultEvictorArgs>, PreEvictionFilter<DefaultEvictorArgs> {
    private static final String EVICT_ANNOTATION = "descheduler.alpha.kubernetes.io/evict";
    private static final String CONFIG_SOURCE_ANNOTATION = "kubernetes.io/config.source";
    private static final List<String> DAEMON_SET = List.of("DaemonSet");

    @Override
    public Class<DefaultEvictorArgs> argsType() {
        return DefaultEvictorArgs.class;
    }

    @Override
    public DefaultEvictorArgs review(DefaultEvictorArgs args, PolicyReview review) {
        Input nodeSelector = review.args().get("nodeSelector");
        if (nodeSelector.isPresent() && !args.nodeFit()) {
            review.warn(nodeSelector, "has no effect without nodeFit: true");
        } else if (args.nodeFitSelector().isNothing()) {
            review.warn(nodeSelector, "is no label selector, so no pod fits anywhere and this profile evicts nothing");
        }
        Input thresholdField = review.args().get("priorityThreshold");
        if (thresholdField.isPresent() && !args.protections().contains(DefaultEvictorArgs.SYSTEM_CRITICAL)) {
            review.warn(thresholdField, "has no effect once system-critical pods may be evicted");
        }
        String className = thresholdField.get("name").string("");
        long threshold = className.isEmpty()
                ? args.threshold()
                : review.get(Kind.PRIORITY_CLASS.key(className))
                        .orElseThrow(() -> thresholdField
                                .get("name")
                                .error("priorityclasses.scheduling.k8s.io \"" + className + "\" not found"))
                        .body()
                        .number("value", 0);
        if (threshold > PodSpec.CRITICAL_PRIORITY) {
            throw thresholdField.error("priority threshold can't be greater than " + PodSpec.CRITICAL_PRIORITY);
        }
        return args.withThreshold((int) threshold);
    }

    @Override
    public Predicate<Pod> filter(DefaultEvictorArgs args, Pass pass) {
        Predicate<Pod> isProtected = pod -> pod.isMirror()
                || pod.isTerminating()
                || !pod.meta()
                        .annotations()
                        .string(CONFIG_SOURCE_ANNOTATION, "api")
                        .equals("api")
                || (pod.meta().owners().isEmpty() && pod.phase() != Phase.FAILED);
        for (String protection : args.protections()) {
            isProtected = isProtected.or(protectedBy(protection, args, pass));
        }
        if (args.noEvictionPolicy().equals(Optional.of("Mandatory"))) {
            isProtected = isProtected.or(pod -> pod.meta().annotations().has(Pods.PREFER_NO_EVICTION));
        }
        if (args.labelSelector().isPresent()) {
            isProtected = isProtected.or(pod -> !args.labelSelector().get().matches(pod.labels()));
        }
        if (args.minReplicas() > 1) {
            isProtected = isProtected.or(hasFewerReplicas(args.minReplicas(), pass));
        }
        if (args.minPodAge().isPresent()) {
            long age = args.minPodAge().get().toNanos();
            isProtected = isProtected.or(pod -> pod.status().startTime() == Times.NEVER
                    || !pass.hasCome(pod.status().startTime() + age));
        }
        return isProtected.negate().or(pod -> pod.meta().annotations().has(EVICT_ANNOTATION));
    }

    @Override
    public Predicate<Pod> preEvictionFilter(DefaultEvictorArgs args, Pass pass) {
        return args.nodeFit() ? pass.fitsAnother(pass.readyNodes(args.nodeFitSelector()), node -> true) : pod -> true;
    }

    private static Predicate<Pod> protectedBy(String protection, DefaultEvictorArgs args, Pass pass) {
        int threshold = args.threshold();
        return switch (protection) {
            case DefaultEvictorArgs.LOCAL_STORAGE -> pod -> hasVolume(pod, "emptyDir") || hasVolume(pod, "hostPath");
            case DefaultEvictorArgs.SYSTEM_CRITICAL -> pod -> pod.spec().priority() >= threshold;
            case DefaultEvictorArgs.FAILED_BARE -> pod -> pod.meta().owners().isEmpty();
            case DefaultEvictorArgs.DAEMON_SET -> pod -> Pods.hasOwnerOfKind(pod, DAEMON_SET);
            case DefaultEvictorArgs.WITH_CLAIM -> pod -> hasVolume(pod, "persistentVolumeClaim");
            case DefaultEvictorArgs.WITHOUT_BUDGET -> hasBudget(pass).negate();
            case DefaultEvictorArgs.RESOURCE_CLAIMS ->
                pod -> !pod.specFields().list("resourceClaims").isEmpty();
            default -> throw new IllegalStateException("the args let through the protection " + protection);
        };
    }

    private static boolean hasVolume(Pod pod, String type) {
        return pod.spec().volumes().stream().anyMatch(volume -> volume.has(type));
    }

    private static Predicate<Pod> hasBudget(Pass pass) {
        NamespacedIndex<Key<?>> budgets = new NamespacedIndex<>();
        for (Unstructured budget : pass.list(Kind.POD_DISRUPTION_BUDGET)) {
            budgets.put(budget.namespace(), budget.selector(), budget.key());
        }
        return pod -> !budgets.matching(pod).isEmpty();
    }

    private static Predicate<Pod> hasFewerReplicas(long minReplicas, Pass pass) {
        Map<String, Integer> replicas = new HashMap<>();
        for (Pod pod : pass.list(Kind.POD)) {
            pod.meta().owners().forEach(owner -> replicas.merge(owner.uid(), 1, Integer::sum));
        }
        return pod -> pod.meta().owners().size() == 1
                && replicas.getOrDefault(pod.meta().owners().get(0).uid(), 0) < minReplicas;
    }
}
