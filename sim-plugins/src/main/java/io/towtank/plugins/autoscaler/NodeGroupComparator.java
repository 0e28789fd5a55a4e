package io.towtank.plugins.autoscaler;

import io.towtank.core.actor.Flags;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Resources;
import java.util.ArrayList;
import java.util.List;

/**
 * Decides which node groups are similar enough to share a scale-up.
 *
 * @param onlyLabels the values of {@code balancing-label}; if there are any, nothing else is compared
 */
record NodeGroupComparator(
        boolean enabled,
        String provider,
        List<String> ignoredLabels,
        List<String> onlyLabels,
        double memoryRatio,
        double allocatableRatio,
        double freeRatio) {
    static NodeGroupComparator of(Flags flags) {
        List<String> ignored = new ArrayList<>(flags.strings(
                "balancing-ignore-label", "Labels in which similar groups may differ, such as towtank/node-group."));
        List<String> only = flags.strings(
                "balancing-label", "Groups are similar if these labels are equal, whatever else differs.");
        if (!ignored.isEmpty() && !only.isEmpty()) {
            throw flags.get("balancing-label").error("cannot be combined with balancing-ignore-label");
        }
        ignored.addAll(List.of(Labels.HOSTNAME, Labels.ZONE, Labels.REGION, Labels.OLD_ZONE, Labels.OLD_REGION));
        ignored.addAll(List.of("beta.kubernetes.io/fluentd-ds-ready", "kops.k8s.io/instancegroup"));
        return new NodeGroupComparator(
                flags.bool("balance-similar-node-groups", false, "Whether it splits a scale-up among similar groups."),
                flags.string(
                        "cloud-provider",
                        "",
                        "Whose labels balancing ignores: aws, azure or gce. By default the nodes' labels tell."),
                List.copyOf(ignored),
                only,
                flags.decimal(
                        "memory-difference-ratio", 0.015, "How far similar groups may differ in memory capacity."),
                flags.decimal(
                        "max-allocatable-difference-ratio", 0.05, "How far similar groups may differ in allocatable."),
                flags.decimal(
                        "max-free-difference-ratio", 0.05, "How far similar groups may differ in free resources."));
    }

    /** Whether balancing is enabled but cannot work, because the label with the group's name is not ignored. */
    boolean isIneffective(List<NodeGroup> groups) {
        return enabled
                && onlyLabels.isEmpty()
                && !ignoredLabels.contains(NodeGroup.LABEL)
                && groups.stream()
                        .noneMatch(group -> ProviderLabels.isInPool(
                                Labels.of(group.input().get("labels").fields())));
    }

    boolean areSimilar(NodeTemplate one, NodeTemplate other) {
        Labels first = one.node().labels();
        Labels second = other.node().labels();
        if (!onlyLabels.isEmpty()) {
            return onlyLabels.stream().allMatch(key -> {
                String value = first.get(key);
                return value != null && value.equals(second.get(key));
            });
        }
        if (ProviderLabels.of(provider, first)
                .filter(cloud -> cloud.areAlwaysSimilar(first, second))
                .isPresent()) {
            return true;
        }
        Resources a = one.node().capacity();
        Resources b = other.node().capacity();
        return a.with(Resources.MEMORY, 0).equals(b.with(Resources.MEMORY, 0))
                && isWithinRatio(a.memory(), b.memory(), memoryRatio)
                && isWithinRatio(one.node().allocatable(), other.node().allocatable(), allocatableRatio)
                && isWithinRatio(one.free(), other.free(), freeRatio)
                && comparedLabels(first).equals(comparedLabels(second));
    }

    private Fields comparedLabels(Labels labels) {
        Fields rest = labels.toFields()
                .without(ignoredLabels)
                .without(ProviderLabels.of(provider, labels)
                        .map(ProviderLabels::ignoredInBalancing)
                        .orElse(List.of()));
        // The real nodes of a cloud's pool lack the label that Towtank gives to new ones.
        return ProviderLabels.isInPool(labels) ? rest.without(NodeGroup.LABEL) : rest;
    }

    private static boolean isWithinRatio(Resources a, Resources b, double ratio) {
        return a.max(b).names().stream().allMatch(name -> isWithinRatio(a.get(name), b.get(name), ratio));
    }

    private static boolean isWithinRatio(long a, long b, double ratio) {
        return a == b || (double) Math.abs(a - b) <= (double) Math.max(a, b) * ratio;
    }
}
