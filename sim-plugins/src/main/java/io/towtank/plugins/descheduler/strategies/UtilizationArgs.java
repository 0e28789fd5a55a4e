package io.towtank.plugins.descheduler.strategies;

import static io.towtank.plugins.descheduler.strategies.Validation.require;

import io.towtank.core.model.Pod;
import io.towtank.core.model.Resources;
import io.towtank.core.text.Words;
import io.towtank.plugins.descheduler.PolicyReview;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Holds and validates the args that the two utilization strategies share. */
interface UtilizationArgs {
    Map<String, Double> thresholds();

    Optional<Namespaces> evictableNamespaces();

    default boolean isEvictable(Pod pod) {
        return evictableNamespaces().isEmpty() || evictableNamespaces().get().contains(pod.namespace());
    }

    /** Warns of misspelt resources, which upstream takes for extended resources that no node has. */
    default void reviewResources(PolicyReview review) {
        List<String> standard = List.of(Resources.CPU, Resources.MEMORY, Resources.PODS, Resources.EPHEMERAL_STORAGE);
        for (String name : thresholds().keySet()) {
            if (!standard.contains(name) && !name.contains("/") && !name.startsWith("hugepages-")) {
                review.warn(review.args().get("thresholds").get(name), Words.unknown("resource", name, standard));
            }
        }
    }

    static void checkNamespaces(Optional<Namespaces> evictable) {
        evictable.ifPresent(lists -> require(
                lists.include().isEmpty(),
                "evictableNamespaces.include",
                "only Exclude namespaces can be set, inclusion is not supported"));
    }

    static void checkThresholds(Map<String, Double> thresholds, String field, String prefix) {
        require(!thresholds.isEmpty(), field, prefix + "no resource threshold is configured");
        thresholds.forEach((resource, percent) ->
                require(percent >= 0 && percent <= 100, field, prefix + resource + " threshold not in [0, 100] range"));
    }
}
