package io.towtank.plugins.descheduler;

import static io.towtank.plugins.descheduler.Fixtures.alone;
import static io.towtank.plugins.descheduler.Fixtures.cluster;
import static io.towtank.plugins.descheduler.Fixtures.evicted;
import static io.towtank.plugins.descheduler.Fixtures.policy;
import static io.towtank.plugins.descheduler.Fixtures.profile;
import static io.towtank.plugins.descheduler.Fixtures.settled;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.Simulation;
import io.towtank.core.model.BadInputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the real descheduler refuses is refused in its words, and what it passes over in silence earns a warning. */
class BadPolicyTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        PodLifeTime | maxPodLifeTimeSeconds: 1, plugins: {} | strict decoding error: unknown field "plugins"
        PodLifeTime | maxPodLifetimeSeconds: 1 | strict decoding error: unknown field "maxPodLifetimeSeconds"; did you mean "maxPodLifeTimeSeconds"?
        RemoveDuplicates | labelSelector: {} | strict decoding error: unknown field "labelSelector"
        RemoveDuplicate | `` | in profile main: plugin RemoveDuplicate in pluginConfig not registered; did you mean
        RemoveDuplicates | namespaces: {include: [a], exclude: [b]} | in profile main: only one of Include/Exclude namespaces can be set
        HighNodeUtilization | thresholds: {cpu: 1}, evictableNamespaces: {include: [a]} | in profile main: only Exclude namespaces can be set, inclusion is not supported
        RemoveFailedPods | labelSelector: {matchExpressions: [{key: a, operator: Is}]} | in profile main: failed to get label selectors from strategy's params:
        RemoveFailedPods | labelSelector: {matchExpressions: [{key: a, operator: In}]} | in profile main: failed to get label selectors from strategy's params:
        PodLifeTime | `` | in profile main: MaxPodLifeTimeSeconds not set
        PodLifeTime | maxPodLifeTimeSeconds: -1 | decoding error: -1 must not be negative
        PodLifeTime | maxPodLifeTimeSeconds: 1, states: [Tired] | in profile main: states must be one of [ContainerCreating
        RemovePodsHavingTooManyRestarts | podRestartThreshold: 1, states: [Pending] | in profile main: states must be one of [CrashLoopBackOff Running]
        RemovePodsHavingTooManyRestarts | podRestartThreshold: 0 | in profile main: invalid PodsHavingTooManyRestarts threshold
        RemovePodsViolatingNodeAffinity | `` | in profile main: nodeAffinityType needs to be set
        RemovePodsViolatingNodeTaints | includedTaints: [a], excludedTaints: [b] | in profile main: either includedTaints or excludedTaints can be set, but not both
        RemovePodsViolatingTopologySpreadConstraint | constraints: [Hard] | in profile main: constraint Hard is not one of
        HighNodeUtilization | `` | in profile main: no resource threshold is configured
        HighNodeUtilization | thresholds: {cpu: 1}, evictionModes: [All] | in profile main: invalid eviction mode All
        LowNodeUtilization | `` | thresholds config is not valid: no resource threshold is configured
        LowNodeUtilization | thresholds: {cpu: 20}, targetThresholds: {cpu: 120} | in profile main: targetThresholds config is not valid: cpu threshold not in [0, 100] range
        LowNodeUtilization | thresholds: {cpu: 60}, targetThresholds: {cpu: 50} | in profile main: thresholds' cpu percentage is greater than targetThresholds'
        LowNodeUtilization | thresholds: {cpu: 20}, targetThresholds: {memory: 50} | in profile main: thresholds and targetThresholds configured different resources
        DefaultEvictor | priorityThreshold: {name: a, value: 1} | in profile main: priority threshold misconfigured, only one of priorityThreshold fields can be set
        DefaultEvictor | priorityThreshold: {name: gold} | "gold" not found
        DefaultEvictor | priorityThreshold: {value: 2000000001} | priority threshold can't be greater than 2000000000
        DefaultEvictor | ignorePvcPods: true, podProtections: {extraEnabled: [PodsWithPVC]} | in profile main: cannot use Deprecated fields alongside PodProtections.ExtraEnabled or PodProtections.DefaultDisabled
        DefaultEvictor | podProtections: {extraEnabled: [DaemonSetPods]} | in profile main: invalid pod protection policy in ExtraEnabled: "DaemonSetPods"
        DefaultEvictor | podProtections: {defaultDisabled: [PodsWithPVC]} | in profile main: invalid pod protection policy in DefaultDisabled: "PodsWithPVC"
        DefaultEvictor | noEvictionPolicy: Never | in profile main: noEvictionPolicy accepts only
        """)
    void badArgsAreRefusedWithTheirPlace(String plugin, String args, String message) {
        assertThatThrownBy(
                        alone(policy("profiles: [{name: main,\n pluginConfig: [{name: " + plugin + ", args: {" + args
                                + "}}]}]"))::build)
                .isInstanceOf(BadInputException.class)
                .hasMessageMatching("yaml:3:\\d+: .*")
                .hasMessageContaining(message);
    }

    @Test
    void severalErrorsAreReportedTogether() {
        assertThatThrownBy(
                        alone(policy("profiles: [{name: p, pluginConfig: [{name: PodLifeTime}, {name: X}]}]"))::build)
                .hasMessageEndingWith(
                        "[in profile p: MaxPodLifeTimeSeconds not set, in profile p: plugin X in pluginConfig not"
                                + " registered]");
    }

    @ParameterizedTest
    @CsvSource({"profiles: [], set apiVersion to descheduler/v1alpha2", "strategies: {}, into a pluginConfig entry"})
    void theOldVersionIsRefusedWithTheWayToConvertIt(String field, String fix) {
        assertThatThrownBy(alone(policy(field).replace("v1alpha2", "v1alpha1"))::build)
                .hasMessageStartingWith("yaml:2:")
                .hasMessageContaining(
                        "no kind \"DeschedulerPolicy\" is registered for version \"descheduler/v1alpha1\"")
                .hasMessageContaining(fix);
    }

    /** CONFIG configures a strategy that evicts one of the two pods, and ENABLE enables it. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        profiles: [{name: p, CONFIG}], ENABLE | 0 | plugins and pluginConfig belong side by side in a profile: profiles: [
        profiles: [{name: p, pluginConfig: [{name: RemoveDuplicates, ENABLE}]}] | 0 | belong side by side in a profile
        profiles: [{name: p, CONFIG}] | 0 | write plugins: {balance: {enabled: [RemoveDuplicates]}}
        profiles: [{name: p, CONFIG, ENABLE}], maxNoOfPodsToEvictTotl: 0 | 1 | did you mean "maxNoOfPodsToEvictTotal"?
        profiles: [{name: p, CONFIG, plugins: {balance: {enabled: [RemoveDuplicates], disabled: [RemoveDuplicates]}}}] | 1 | ignores disabled, so RemoveDuplicates runs
        profiles: [{name: p, ENABLE}] | 0 | skips the whole profile p: RemoveDuplicates has no pluginConfig entry
        profiles: [{name: p, ENABLE}, {name: q, CONFIG, ENABLE}] | 1 | skips the whole profile p
        profiles: [{name: p, CONFIG, plugins: {deschedule: {enabled: [RemoveDuplicates]}}}] | 0 | is not a deschedule plugin; in the profile, write plugins: {balance:
        profiles: [{name: p, CONFIG, ENABLE}], nodeSelector: "a in b" | 0 | evicts nothing, because this does not parse
        profiles: [{name: p, CONFIG, ENABLE}], maxNoOfPodsToEvictPerNode: 0 | 0 | a limit of 0 lets no pod go
        """)
    void whatIsIgnoredEarnsAWarningWithTheFix(String fields, int evictions, String warning) {
        String written = fields.replace("CONFIG", "pluginConfig: [{name: RemoveDuplicates}]")
                .replace("ENABLE", "plugins: {balance: {enabled: [RemoveDuplicates]}}");
        Simulation simulation = settled(alone(policy(written) + cluster(2)));
        assertThat(evicted(simulation)).hasSize(evictions);
        assertThat(simulation.warnings()).anyMatch(text -> text.startsWith("yaml:2:") && text.contains(warning));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        deschedule | RemovePodsViolatingNodeAffinity | nodeAffinityType: [required] | evicts nothing: unknown nodeAffinityType "required"
        balance | LowNodeUtilization | thresholds: {memroy: 20}, targetThresholds: {memroy: 50} | did you mean "memory"?
        balance | HighNodeUtilization | thresholds: {CPU: 20} | did you mean "cpu"?
        balance | LowNodeUtilization | LIMITS, metricsUtilization: {source: KubernetesMetrics} | add metricsProviders
        balance | LowNodeUtilization | LIMITS, metricsUtilization: {source: Prometheus, prometheus: {query: up}} | not modelled
        """)
    void aStrategyThatCannotWorkSaysSo(String point, String plugin, String args, String warning) {
        String written = args.replace("LIMITS", "thresholds: {memory: 20}, targetThresholds: {memory: 50}");
        Simulation simulation =
                settled(alone(policy("profiles: [" + profile(point, plugin, written) + "]") + cluster(8)));
        assertThat(evicted(simulation)).isEmpty();
        assertThat(simulation.warnings()).singleElement().asString().contains(warning);
    }
}
