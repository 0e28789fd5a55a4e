package io.towtank.scenarios.explore;

import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.onPool;
import static io.towtank.scenarios.Samples.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.Samples;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.explore.Comparison.FailedCheck;
import io.towtank.scenarios.explore.Comparison.Variant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ComparisonTest {
    private static final Scenario ONE_POD = Scenario.parse(text("""
        duration: 1h
        timing: {preset: instant, podStartup: 10s}
        nodeGroups: [{name: pool, price: 0.5, allocatable: {cpu: "4", memory: 16Gi}}]
        steps: [{at: 30m, evict: {target: pod/p}}]""", """
        ---
        {apiVersion: v1, kind: Node, metadata: {name: loose}, status: {allocatable: {cpu: "4", memory: 16Gi, pods: "9"}}}
        ---
        apiVersion: v1
        kind: Pod
        metadata: {name: p}
        spec: {containers: [{name: c, image: c, resources: {requests: {cpu: "2", memory: 4Gi}}}]}
        """));

    private static Estimate of(Map<Measure, Estimate> estimates, Measure measure) {
        return Objects.requireNonNull(estimates.get(measure));
    }

    private static Map<Measure, Estimate> measured(Scenario scenario) {
        return Sweep.of(1, 1)
                .compare(List.of(scenario, scenario))
                .variants()
                .get(0)
                .measures();
    }

    @Test
    void measuresWhatCanBeWorkedOutOnPaper() {
        Map<Measure, Estimate> measures = measured(ONE_POD);

        Map.ofEntries(
                        Map.entry(Measure.PENDING_MEDIAN, 10.0),
                        Map.entry(Measure.DOWNTIME, 1800.0),
                        Map.entry(Measure.EVICTIONS, 1.0),
                        Map.entry(Measure.NODE_FAILURES, 0.0),
                        Map.entry(Measure.CPU_UTILIZATION, 0.125),
                        Map.entry(Measure.CPU_IMBALANCE, 0.125),
                        Map.entry(Measure.MEMORY_UTILIZATION, 0.0625),
                        Map.entry(Measure.MEMORY_IMBALANCE, 0.0625),
                        Map.entry(Measure.NODE_HOURS, 2.0),
                        Map.entry(Measure.COST, 0.5),
                        Map.entry(Measure.DURATION, 3600.0))
                .forEach((measure, expected) -> assertThat(of(measures, measure).value())
                        .as("%s", measure)
                        .isCloseTo(expected, within(1e-6)));
        assertThat(measures).doesNotContainKey(Measure.LOWEST_AVAILABILITY);
    }

    @Test
    void aVariantThatServesLittleIsNamed() {
        String spec = "duration: 10m\nbehaviours: [{selector: app=web, totalCpu: 6}]";
        Scenario starved = Samples.onPool(spec, Samples.WEB.replace("resources: {", "resources: {limits: {cpu: 1}, "));

        Comparison comparison = Sweep.of(1, 1).compare(List.of(Samples.onPool(spec, Samples.WEB), starved));

        assertThat(of(comparison.variants().get(1).differences(), Measure.UNSERVED_CPU)
                        .value())
                .isEqualTo(0.5);
        assertThat(comparison.toText()).containsOnlyOnce("leaves 50% of its load unserved");
    }

    @Test
    void growingIsNoOutageButLosingANodeIs() {
        Scenario growing = onPool("steps: [{at: 1m, scale: {target: deployment/web, replicas: 9}}]", WEB);
        Scenario losing = onPool("steps: [{at: 1m, failNode: pool-1}]", WEB);

        assertThat(of(measured(growing), Measure.LOWEST_AVAILABILITY).value()).isEqualTo(1);
        assertThat(of(measured(losing), Measure.LOWEST_AVAILABILITY).value()).isCloseTo(2.0 / 3, within(1e-6));
    }

    @Test
    void aPodThatNeverRunsWaitsToTheEnd() {
        Map<Measure, Estimate> measures = measured(onPool("duration: 5m\ncomponents: [controllers]", WEB));

        assertThat(of(measures, Measure.PENDING_P99).value()).isEqualTo(300);
        assertThat(of(measures, Measure.LOWEST_AVAILABILITY).value()).isZero();
    }

    @Test
    void neitherTheJournalsLimitNorTheThreadsMatter() {
        Scenario forgetful = Races.REPORTED.withSettings(builder -> builder.journalLimit(1));

        assertThat(Sweep.of(1, 5)
                        .withThreads(1)
                        .compare(List.of(forgetful, ONE_POD))
                        .toJson())
                .isEqualTo(Sweep.of(1, 5)
                        .withThreads(3)
                        .compare(List.of(Races.REPORTED, ONE_POD))
                        .toJson());
    }

    @Test
    void namesFailedChecksAndRunsOfUnlikeLength() {
        Comparison comparison = Sweep.of(1, 4).compare(List.of(Races.REPORTED, ONE_POD));

        Variant race = comparison.variants().get(0);
        assertThat(comparison.passed()).isFalse();
        assertThat(race.scenario()).isSameAs(Races.REPORTED);
        assertThat(race.failedChecks())
                .extracting(FailedCheck::title, FailedCheck::count, FailedCheck::firstSeed)
                .containsExactly(tuple("always: no pods (reason OutOfpods)", 4, 1L));
        assertThat(race.warnings()).isEmpty();
        assertThat(comparison.toText())
                .contains("runs of max-pods-static-pod-race: always: no pods (reason OutOfpods)", "not as long as");
    }

    @Test
    void aThirdNodeEndsTheCascadeAtAPrice() {
        Variant cure = Sweep.of(1, 3)
                .compare(List.of(Scenario.bundled("two-node-cascade"), Scenario.bundled("three-nodes-end-the-cascade")))
                .variants()
                .get(1);

        assertThat(of(cure.differences(), Measure.NODE_FAILURES).high()).isNegative();
        assertThat(of(cure.differences(), Measure.EVICTIONS).high()).isNegative();
        assertThat(of(cure.differences(), Measure.LOWEST_AVAILABILITY).low()).isPositive();
        assertThat(of(cure.differences(), Measure.COST).low()).isPositive();
        assertThat(of(cure.differences(), Measure.COST).excludesZero()).isTrue();
        assertThat(of(cure.differences(), Measure.DURATION).excludesZero()).isFalse();
    }

    @Test
    void intervalsAgreeWithTheTables() {
        RunningMean few = new RunningMean();
        DoubleStream.of(1, 2, 3, Double.NaN).forEach(few::add);
        RunningMean many = new RunningMean();
        IntStream.rangeClosed(1, 21).forEach(many::add);

        assertThat(few.estimate().orElseThrow().high()).isCloseTo(2 + 4.303 / Math.sqrt(3), within(1e-3));
        assertThat(many.estimate().orElseThrow().low()).isCloseTo(11 - 2.086 * Math.sqrt(38.5 / 21), within(1e-3));
        assertThat(Estimate.ofShare(10, 100).low()).isCloseTo(0.0552, within(1e-4));
        assertThat(Estimate.ofShare(10, 100).high()).isCloseTo(0.1744, within(1e-4));
    }

    @Test
    void aNodeOfACloudsGroupIsBilledOnce() {
        Scenario dump = Scenario.parse(
                text(
                        "duration: 1h",
                        Samples.document(
                                "{apiVersion: v1, kind: Node, metadata: {name: a,"
                                        + " labels: {eks.amazonaws.com/nodegroup: workers}}, status: {allocatable: {cpu: 4, pods: 9}}}")));

        assertThat(of(measured(dump), Measure.NODE_HOURS).value()).isEqualTo(1);
    }

    @Test
    void withoutPricesAnOpenVariantWithFewerNodesLeavesNoBest() {
        Scenario scenario = Samples.onPool("invariants: [max-pending=30h]", Samples.WEB.replace("500m", "3"));
        Ranking ranking = Sweep.of(1, 1).vary(scenario, "nodeGroups[0].size=2,3");

        assertThat(ranking.variants())
                .extracting(Ranking.Variant::conclusion)
                .containsExactly(Conclusion.PASSED, Conclusion.INCONCLUSIVE);
        assertThat(ranking.best()).isEmpty();
    }

    @Test
    void variantsThatSettleAtOnceAreRankedByTheirNodes() {
        Ranking ranking = Sweep.of(1, 1).vary(Samples.onPool("", Samples.WEB), "nodeGroups[0].size=5,3");

        assertThat(ranking.variants()).extracting(Ranking.Variant::nodes).containsExactly(3.0, 5.0);
    }
}
