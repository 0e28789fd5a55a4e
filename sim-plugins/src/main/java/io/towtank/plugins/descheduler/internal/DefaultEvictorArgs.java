package io.towtank.plugins.descheduler.internal;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Selector;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The args of {@link DefaultEvictor}. The six flags at the end are the older spelling of {@code podProtections}. */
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

    private static final List<String> DEFAULT = List.of(LOCAL_STORAGE, SYSTEM_CRITICAL, FAILED_BARE, DAEMON_SET);
    private static final List<String> EXTRA = List.of(WITH_CLAIM, WITHOUT_BUDGET, RESOURCE_CLAIMS);

    record PriorityThreshold(Optional<Integer> value, Optional<String> name) {
        PriorityThreshold {
            Checks.require(
                    value.isEmpty() || name.orElse("").isEmpty(),
                    "",
                    "priority threshold misconfigured, only one of priorityThreshold fields can be set");
        }
    }

    record PodProtections(List<String> extraEnabled, List<String> defaultDisabled) {
        PodProtections {
            check(extraEnabled, "extraEnabled", "ExtraEnabled", EXTRA);
            check(defaultDisabled, "defaultDisabled", "DefaultDisabled", DEFAULT);
        }

        private static void check(List<String> given, String field, String upstreamName, List<String> valid) {
            for (String each : given) {
                Checks.require(
                        valid.contains(each),
                        field,
                        "invalid pod protection policy in " + upstreamName + ": \"" + each + "\". Valid options are: ["
                                + String.join(" ", valid) + "]");
            }
            Checks.require(
                    new HashSet<>(given).size() == given.size(),
                    field,
                    "PodProtections." + upstreamName + " contains duplicate entries");
        }
    }

    DefaultEvictorArgs {
        Checks.scope(Optional.empty(), labelSelector);
        Checks.notNegative(minReplicas, "minReplicas");
        Checks.require(
                List.of("", "Preferred", "Mandatory").contains(noEvictionPolicy.orElse("")),
                "noEvictionPolicy",
                "noEvictionPolicy accepts only [\"Preferred\" \"Mandatory\"] values");
        boolean older = evictLocalStoragePods
                || evictSystemCriticalPods
                || evictFailedBarePods
                || evictDaemonSetPods
                || ignorePvcPods
                || ignorePodsWithoutPDB;
        podProtections.ifPresent(lists -> Checks.require(
                !older
                        || (lists.extraEnabled().isEmpty()
                                && lists.defaultDisabled().isEmpty()),
                "podProtections",
                "cannot use Deprecated fields alongside PodProtections.ExtraEnabled or"
                        + " PodProtections.DefaultDisabled"));
    }

    /** The protections that are in force. */
    List<String> protections() {
        Map<String, Boolean> inForce = new LinkedHashMap<>();
        inForce.put(LOCAL_STORAGE, !evictLocalStoragePods);
        inForce.put(SYSTEM_CRITICAL, !evictSystemCriticalPods);
        inForce.put(FAILED_BARE, !evictFailedBarePods);
        inForce.put(DAEMON_SET, !evictDaemonSetPods);
        inForce.put(WITH_CLAIM, ignorePvcPods);
        inForce.put(WITHOUT_BUDGET, ignorePodsWithoutPDB);
        podProtections.ifPresent(lists -> {
            lists.defaultDisabled().forEach(name -> inForce.put(name, false));
            lists.extraEnabled().forEach(name -> inForce.put(name, true));
        });
        inForce.values().removeIf(on -> !on);
        return List.copyOf(inForce.keySet());
    }

    /** The nodes that {@code nodeFit} looks at: none if the selector does not parse. */
    Selector destinations() {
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
