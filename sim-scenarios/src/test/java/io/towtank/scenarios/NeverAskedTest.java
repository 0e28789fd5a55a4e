package io.towtank.scenarios;

import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.document;
import static io.towtank.scenarios.Samples.onPool;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.scenarios.explore.Sweep;
import io.towtank.scenarios.report.Report;
import io.towtank.scenarios.whatif.Survival;
import io.towtank.scenarios.whatif.WhatIf;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** A check whose {@code when} never comes has not held. */
class NeverAskedTest {
    private static final String STEPS = """
        duration: 1m
        steps:
        - {at: end, expect: {nodes: {}, count: 3}}
        - {when: {nodes: {ready: false}, count: {min: 1}}, expect: {readyPods: deployment/web, min: 2}}
        """;
    private static final Scenario UNASKED = onPool(STEPS, WEB);

    @Test
    void itIsInconclusiveAndTheOtherChecksAreNot() {
        Result result = UNASKED.play();

        assertThat(result.verdicts())
                .extracting(Verdict::conclusion)
                .containsExactly(Conclusion.PASSED, Conclusion.INCONCLUSIVE);
        assertThat(Report.of(result).toText())
                .contains("INCONCLUSIVE", "--assume never-asked")
                .doesNotContain("PASSED");
        assertThat(Report.of(result).describe(result.failures().get(0)))
                .contains("the moment never came")
                .doesNotContain("Failed");
    }

    @Test
    void anAssumptionMakesItAnIfUnlessAGapCouldHaveKeptTheMomentFromComing() {
        String database =
                document("{apiVersion: db.example/v1, kind: Cluster, metadata: {name: db}, spec: {instances: 3}}");

        assertThat(UNASKED.withAssumption("never-asked").play().conclusion()).isEqualTo(Conclusion.PASSED);
        assertThat(onPool(STEPS, WEB, database)
                        .withAssumption("never-asked")
                        .play()
                        .verdicts()
                        .get(1)
                        .conclusion())
                .isEqualTo(Conclusion.INCONCLUSIVE);
    }

    @Test
    void anActionUnderAWhenIsAnIf() {
        assertThat(onPool(STEPS.replaceFirst("expect: .readyPods.*", "stopComponent: scheduler}"), WEB)
                        .play()
                        .conclusion())
                .isEqualTo(Conclusion.PASSED);
    }

    @Test
    void onlyARunThatIsStoppedEarlyGivesItUp() {
        Play whole = UNASKED.start(1);
        whole.simulation().runFor(Duration.ofMinutes(1));

        assertThat(whole.stop().passed()).isFalse();
        assertThat(UNASKED.start(1).stop().passed()).isTrue();
    }

    @Test
    void noVariantIsBestWithoutIt() {
        assertThat(Sweep.of(1, 1)
                        .vary(UNASKED, "deployment/web:spec.replicas=3,4")
                        .toText())
                .contains("INCONCLUSIVE", "never-asked");
    }

    @Test
    void aLossMayBeWhatItWaitsFor() {
        Survival survival = WhatIf.of(UNASKED).survive("zone");

        assertThat(survival.conclusion()).isEqualTo(Conclusion.PASSED);
        assertThat(survival.warnings()).isEmpty();
    }

    @Test
    void noLossIsSurvivedIfNoneBringsItsMoment() {
        Scenario scenario = onPool(STEPS.replace("{min: 1}", "9"), WEB);

        assertThat(WhatIf.of(scenario).survive("zone").conclusion()).isEqualTo(Conclusion.INCONCLUSIVE);
        assertThat(WhatIf.of(scenario.withAssumption("never-asked"))
                        .survive("zone")
                        .survived())
                .isTrue();
    }
}
