package io.towtank.scenarios;

import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.document;
import static io.towtank.scenarios.Samples.onPool;
import static io.towtank.scenarios.Samples.play;
import static io.towtank.scenarios.Samples.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.BadInputException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadyMadeInvariantsTest {
    private static String scale(String at, int replicas) {
        return "\n  - {at: " + at + ", scale: {target: deployment/web, replicas: " + replicas + "}}";
    }

    @Test
    void aRejectionCountsForAnyReasonAndAfterThePodIsGone() {
        String misfit = pod("p", "pool-1")
                .replace("nodeName", "nodeSelector: {no: where}, nodeName")
                .replace("no:", "far:");

        Result result = play("""
            steps:
              - {at: 1m, delete: {target: pod/p}}
              - {at: 2m, expect: {rejections: {node: pool-1, reason: NodeAffinity}, count: 1}}
            invariants: [no-rejections]""", document(misfit));

        assertThat(result.failures()).singleElement().asString().contains("always", "found 1 (p: NodeAffinity)");
    }

    @Test
    void aRunDoesNotSettleWhileAPodsTimeIsRunning() {
        Result result = play("components: []\ninvariants: [max-pending=3h]", document(pod("p", "")));

        assertThat(result.failures()).singleElement().satisfies(failure -> {
            assertThat(failure.at()).isEqualTo(Duration.ofHours(3).plusNanos(1));
            assertThat(failure.witnesses()).extracting(ApiObject::name).containsExactly("p");
        });
    }

    @ParameterizedTest
    @CsvSource({"60s, true", "61s, false"})
    void eachPodsWaitCountsFromItsOwnCreation(String schedulerStarts, boolean passes) {
        Result result = play(
                "components: [kubelet, controllers]\ninvariants: [max-pending=30s]\nsteps:"
                        + "\n  - {at: 20s, delete: {target: pod/p}}" + scale("30s", 1)
                        + "\n  - {at: " + schedulerStarts + ", startComponent: scheduler}",
                document(pod("p", "")),
                WEB.replace("replicas: 3", "replicas: 0"));

        assertThat(result.passed()).isEqualTo(passes);
    }

    @Test
    void aCheckThatHoldsLeavesTheRunAsItWas() {
        Scenario plain = onPool("", WEB);
        Result checked = plain.withInvariant("max-pending=1h")
                .withInvariant("no-oscillations")
                .play();

        assertThat(checked.passed()).isTrue();
        assertThat(checked.digest()).isEqualTo(plain.play().digest());
        assertThat(checked.endedAt()).isEqualTo(plain.play().endedAt());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        2 | HELD   | 3
        3 | FAILED | 2
        4 | FAILED | 3 (it never had 4)
        """)
    void aFloorWaitsForTheWorkloadButNotForEver(int min, Verdict.Status status, String found) {
        Result result = play(
                "steps: [{at: 1m, failNode: pool-1}]\ninvariants: ['min-ready=deploy/default/web:" + min + "']", WEB);

        assertThat(result.verdicts().get(0).status()).isEqualTo(status);
        assertThat(result.verdicts().get(0).found()).isEqualTo(found);
    }

    @ParameterizedTest
    @CsvSource({"2, 5m, 0", "6, 5m, 1", "6, 13m, 0"})
    void anOscillationIsTwoTurnsInTenMinutes(int last, String at, int count) {
        Result result = play(
                "steps:" + scale("1m", 5) + scale("2m", 4) + scale(at, last)
                        + "\n  - {at: 20m, restart: {target: deployment/web}}"
                        + "\n  - {at: end, expect: {oscillations: {}, count: " + count + "}}",
                WEB);

        assertThat(result.failures()).isEmpty();
    }

    @Test
    void theyFindTheBundledIncidents() {
        assertThat(Scenario.bundled("two-spreads-loop")
                        .withInvariant("no-eviction-loops")
                        .play()
                        .failures())
                .singleElement()
                .satisfies(failure -> assertThat(failure.position()).hasToString("--invariant"));
        assertThat(Scenario.bundled("apply-resets-hpa")
                        .withInvariant("oscillations: {within: 1h}\ncount: 0")
                        .play()
                        .passed())
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        no-rejection          | did you mean "no-rejections"?
        no-rejections=1       | takes no value
        max-pending           | needs a value
        max-pending=soon      | is not a duration
        min-ready=web         | KIND/NAME:N
        min-ready=job/web:1   | not a job
        '{pods: '             | YAML
        ' '                   | is empty
        """)
    void aMistakeIsPlacedAtTheOption(String invariant, String cause) {
        assertThatThrownBy(() -> onPool("", WEB).withInvariant(invariant).play())
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("--invariant: ")
                .hasMessageContaining(cause);
    }
}
