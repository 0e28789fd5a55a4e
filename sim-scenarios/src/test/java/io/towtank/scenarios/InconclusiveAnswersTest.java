package io.towtank.scenarios;

import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.document;
import static io.towtank.scenarios.Samples.onPool;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.scenarios.change.ChangeCheck;
import io.towtank.scenarios.change.ChangeReview;
import io.towtank.scenarios.explore.Comparison;
import io.towtank.scenarios.explore.Exploration;
import io.towtank.scenarios.explore.Exploration.Failure;
import io.towtank.scenarios.explore.Measure;
import io.towtank.scenarios.explore.Ranking;
import io.towtank.scenarios.explore.Sweep;
import io.towtank.scenarios.report.Report;
import io.towtank.scenarios.report.Why;
import io.towtank.scenarios.whatif.Capacity;
import io.towtank.scenarios.whatif.Survival;
import io.towtank.scenarios.whatif.WhatIf;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No part of an answer looks like a pass while a gap bears on it. */
class InconclusiveAnswersTest {
    private static final String AUTOSCALER = document(
            "{apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: v}, spec: {targetRef: {name: web}}}");
    private static final Scenario BROKEN =
            onPool("steps: [{at: 1m, expect: {readyPods: deployment/web, min: 4}}]", WEB, AUTOSCALER);

    @Test
    void aRunsJsonListsTheCheckWithItsGap() {
        assertThat(Report.of(BROKEN.play()).toJson())
                .containsPattern("\"failures\":\\[\"[^\"]*inconclusive because of a gap \\(vertical-autoscaler\\)\"]");
    }

    @Test
    void anExplorationListsItsInconclusiveRunsThroughItsShardsToo() {
        Exploration found = Sweep.of(1, 3).explore(BROKEN);

        assertThat(found.failures()).extracting(Failure::seed).containsExactly(1L, 2L, 3L);
        assertThat(found.failures()).extracting(Failure::conclusion).containsOnly(Conclusion.INCONCLUSIVE);
        assertThat(found.conclusiveFailures()).isEmpty();
        assertThat(found.failureRate()).isEmpty();
        assertThat(Exploration.merge(Stream.of("1/2", "0/2")
                                .map(shard -> Exploration.fromJson(
                                        Sweep.of(1, 3)
                                                .withShard(shard)
                                                .explore(BROKEN)
                                                .toJson(),
                                        shard))
                                .toList())
                        .toJson())
                .isEqualTo(found.toJson());
    }

    @Test
    void withoutChecksThereIsNoRateOfFailure() {
        assertThat(Sweep.of(1, 2).explore(onPool("", WEB)).failureRate()).isEmpty();
    }

    @Test
    void aComparisonCountsACheckThatFailedInTheModel() {
        Comparison comparison = Sweep.of(1, 2).compare(List.of(BROKEN, BROKEN));

        assertThat(comparison.variants()).allSatisfy(variant -> {
            assertThat(variant.failedChecks()).singleElement().matches(check -> check.count() == 2);
            assertThat(variant.measures())
                    .hasEntrySatisfying(
                            Measure.FAILED_RUNS,
                            share -> assertThat(share.value()).isEqualTo(1));
        });
        assertThat(comparison.toText()).contains("INCONCLUSIVE").doesNotContain("FAILED");
    }

    @Test
    void soDoesARanking() {
        Ranking ranking = Sweep.of(1, 1).vary(onPool("", WEB, AUTOSCALER), "deployment/web:spec.replicas=3,99");

        assertThat(ranking.variants())
                .extracting(variant -> variant.failedChecks().size())
                .containsExactly(0, 1);
        assertThat(ranking.toText()).contains("INCONCLUSIVE").doesNotContain("Not enough");
    }

    @Test
    void noLossIsSurvived() {
        WhatIf whatIf = WhatIf.of(onPool("", WEB, AUTOSCALER));
        Survival survival = whatIf.survive("zone");

        assertThat(survival.losses()).hasSize(3).noneMatch(Survival.Loss::survived);
        assertThat(survival.losses()).extracting(Survival.Loss::conclusion).containsOnly(Conclusion.INCONCLUSIVE);
        assertThat(survival.losses())
                .flatExtracting(Survival.Loss::workloads)
                .hasSize(3)
                .allMatch(impact -> !impact.survived() && impact.conclusion() == Conclusion.INCONCLUSIVE);
        assertThat(survival.toJson()).doesNotContain("\"survived\":true");
        assertThat(survival.toText()).contains("as far as it is modelled, 3 of 3 losses survived");
    }

    @Test
    void aCapacityGivesNoCount(@TempDir Path folder) throws IOException {
        Path web = Files.writeString(folder.resolve("web.yaml"), WEB);
        Scenario cluster = onPool("", WEB, AUTOSCALER);
        Capacity doubted = WhatIf.of(cluster).capacity(web);

        assertThatThrownBy(doubted::byNode).hasMessageContaining("INCONCLUSIVE");
        assertThatThrownBy(doubted::fits).hasMessageContainingAll("INCONCLUSIVE", "vertical-autoscaler");
        assertThat(WhatIf.of(cluster.withAssumption("vertical-autoscaler"))
                        .capacity(web)
                        .fits())
                .isEqualTo(21);
    }

    @Test
    void aReviewListsWhatIsDoubted(@TempDir Path folder) throws IOException {
        Path huge = Files.writeString(folder.resolve("web.yaml"), WEB.replace("500m", "500"));
        ChangeReview review =
                ChangeCheck.of(onPool("", WEB, AUTOSCALER)).withSeeds("1..1").apply(ManifestChange.load(huge));

        assertThat(review.conclusion()).isEqualTo(Conclusion.INCONCLUSIVE);
        assertThat(review.findings()).isNotEmpty().isEqualTo(review.doubted());
        assertThat(review.conclusiveFindings()).isEmpty();
    }

    @Test
    void anExplanationCarriesTheGapsOfItsObject() {
        Result result = BROKEN.play();
        Why why = Why.of(result.simulation(), "deployment/web");

        assertThat(why.gaps()).extracting(ListedGap::code).containsExactly("vertical-autoscaler");
        assertThat(why.toText()).contains("[vertical-autoscaler]");
        assertThat(why.toJson()).contains("\"gaps\":[{\"code\":\"vertical-autoscaler\"");
        assertThat(Why.of(result, result.failures().get(0)).gaps()).isEqualTo(why.gaps());
    }
}
