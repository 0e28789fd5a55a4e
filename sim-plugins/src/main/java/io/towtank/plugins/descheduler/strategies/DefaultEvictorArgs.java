package io.towtank.plugins.descheduler.strategies;

import static io.towtank.plugins.descheduler.strategies.Validation.require;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Selector;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The six booleans at the end are the deprecated form of {@code podProtections}. */
record DefaultEvictorArgs(
        Optional<String> nodeSelector,
        Optional<Selector> labelSelector,
        Optional<PriorityThreshold> priorityThreshold,
        boolean nodeFit,
        long minReplicas,
        Optional<Duration> minPodAge,
        Optional<String> noEvictionPolicy,
        Optional<PodProtections> podProtections,
        boolean evictLocalStoragePods,
        boolean evictSystemCriticalPods,
        boolean evictFailedBarePods,
        boolean evictDaemonSetPods,
        boolean ignorePvcPods,
        boolean ignorePodsWithoutPDB) {

    static final String LOCAL_STORAGE = "PodsWithLocalStorage";
    static final String SYSTEM_CRITICAL = "SystemCriticalPods";
    static final String FAILED_BARE = "FailedBarePods";
    static final String DAEMON_SET = "DaemonSetPods";
    static final String WITH_CLAIM = "PodsWithPVC";
    static final String WITHOUT_BUDGET = "PodsWithoutPDB";
    static final String RESOURCE_CLAIMS = "PodsWithResourceClaims";

    private static final List<String> DEFAULT_PROTECTIONS =
            List.of(LOCAL_STORAGE, SYSTEM_CRITICAL, FAILED_BARE, DAEMON_SET);
    private static final List<String> EXTRA_PROTECTIONS = List.of(WITH_CLAIM, WITHOUT_BUDGET, RESOURCE_CLAIMS);

    record PriorityThreshold(Optional<Integer> value, Optional<String> name) {
        PriorityThreshold {
            require(
                    value.isEmpty() || name.orElse("").isEmpty(),
                    "",
                    "priority threshold misconfigured, only one of priorityThreshold fields can be set");
        }
    }

    record PodProtections(List<String> extraEnabled, List<String> defaultDisabled) {
        PodProtections {
            check(extraEnabled, "extraEnabled", "ExtraEnabled", EXTRA_PROTECTIONS);
            check(defaultDisabled, "defaultDisabled", "DefaultDisabled", DEFAULT_PROTECTIONS);
        }

        boolean isSet() {
            return !extraEnabled.isEmpty() || !defaultDisabled.isEmpty();
        }

        private static void check(List<String> given, String field, String upstreamName, List<String> valid) {
            for (String each : given) {
                require(
                        valid.contains(each),
                        field,
                        "invalid pod protection policy in " + upstreamName + ": \"" + each + "\". Valid options are: ["
                                + String.join(" ", valid) + "]");
            }
            require(
                    new HashSet<>(given).size() == given.size(),
                    field,
                    "PodProtections." + upstreamName + " contains duplicate entries");
        }
    }

    DefaultEvictorArgs {
        Validation.checkScope(Optional.empty(), labelSelector);
        Validation.checkNotNegative(minReplicas, "minReplicas");
        require(
                List.of("", "Preferred", "Mandatory").contains(noEvictionPolicy.orElse("")),
                "noEvictionPolicy",
                "noEvictionPolicy accepts only [\"Preferred\" \"Mandatory\"] values");
        boolean usesDeprecated = evictLocalStoragePods
                || evictSystemCriticalPods
                || evictFailedBarePods
                || evictDaemonSetPods
                || ignorePvcPods
                || ignorePodsWithoutPDB;
        boolean usesLists = podProtections.filter(PodProtections::isSet).isPresent();
        require(
                !usesDeprecated || !usesLists,
                "podProtections",
                "cannot use Deprecated fields alongside PodProtections.ExtraEnabled or"
                        + " PodProtections.DefaultDisabled");
    }

    List<String> protections() {
        Map<String, Boolean> enabled = new LinkedHashMap<>();
        enabled.put(LOCAL_STORAGE, !evictLocalStoragePods);
        enabled.put(SYSTEM_CRITICAL, !evictSystemCriticalPods);
        enabled.put(FAILED_BARE, !evictFailedBarePods);
        enabled.put(DAEMON_SET, !evictDaemonSetPods);
        enabled.put(WITH_CLAIM, ignorePvcPods);
        enabled.put(WITHOUT_BUDGET, ignorePodsWithoutPDB);
        podProtections.ifPresent(lists -> {
            lists.defaultDisabled().forEach(name -> enabled.put(name, false));
            lists.extraEnabled().forEach(name -> enabled.put(name, true));
        });
        enabled.values().removeIf(on -> !on);
        return List.copyOf(enabled.keySet());
    }

    /** Selects the nodes that {@code nodeFit} considers. An invalid selector selects none. */
    Selector nodeFitSelector() {
        try {
            return Selector.parse(nodeSelector.orElse(""));
        } catch (BadInputException unreadable) {
            return Selector.NOTHING;
        }
    }

    /** The lowest priority that is protected. */
    int threshold() {
        return priorityThreshold.flatMap(PriorityThreshold::value).orElse(PodSpec.CRITICAL_PRIORITY);
    }

    DefaultEvictorArgs withThreshold(int value) {
        return new DefaultEvictorArgs(
                nodeSelector,
                labelSelector,
                Optional.of(new PriorityThreshold(Optional.of(value), Optional.empty())),
                nodeFit,
                minReplicas,
                minPodAge,
                noEvictionPolicy,
                podProtections,
                evictLocalStoragePods,
                evictSystemCriticalPods,
                evictFailedBarePods,
                evictDaemonSetPods,
                ignorePvcPods,
                ignorePodsWithoutPDB);
    }
}
