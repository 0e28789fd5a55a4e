package io.towtank.plugins.controllers.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.api.Deletion;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobTest {
    private static final String INDEXED = "completionMode: Indexed, ";

    private static Rig job(String spec, String template) {
        return new Rig(
                "{apiVersion: batch/v1, kind: Job, metadata: {name: w}, spec: {" + template + ", " + spec + "}}");
    }

    @Test
    void theBackOffDoublesUpToTenMinutes() {
        List<Long> made = job("backoffLimit: 8", Rig.task("3s", 1)).settle().times("SuccessfulCreate");

        List<Long> waits = new ArrayList<>();
        for (int i = 1; i < made.size(); i++) {
            waits.add(made.get(i) - made.get(i - 1) - 5);
        }
        assertThat(waits).containsExactly(10L, 20L, 40L, 80L, 160L, 320L, 600L, 600L);
    }

    @Test
    void restartsInPlaceCountAgainstTheLimit() {
        Rig rig = job("backoffLimit: 2", Rig.task("3s", 1).replace("Never", "OnFailure"))
                .settle();

        assertThat(rig.reason(Kind.JOB, "Failed")).isEqualTo("BackoffLimitExceeded");
        assertThat(rig.messages("SuccessfulCreate")).hasSize(1);
        assertThat(rig.all(Kind.POD)).isEmpty();
    }

    @Test
    void aFailurePolicyFailsTheJobOnAnExitCode() {
        Rig rig = job(
                        "podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]}",
                        Rig.task("3s", 42))
                .settle();

        assertThat(rig.messages("PodFailurePolicy"))
                .containsExactly("Container c for pod default/"
                        + rig.names(Kind.POD).get(0) + " failed with exit code 42 matching FailJob rule at index 0");
        assertThat(rig.get(Kind.JOB).status().get("failed")).isEqualTo(1L);
    }

    @Test
    void aFailurePolicyIgnoresAnEviction() {
        String template = Rig.task("60s", 0).replace("annotations: {", "annotations: {towtank/stop-after: 40s, ");
        Rig rig = job(
                        "backoffLimit: 0, podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type:"
                                + " DisruptionTarget}]}]}",
                        template)
                .run(10);

        rig.sim.server().evict(rig.all(Kind.POD).get(0).key(), Deletion.DEFAULT);

        assertThat(rig.settle().reason(Kind.JOB, "Complete")).isEqualTo("CompletionsReached");
        assertThat(rig.times("SuccessfulCreate"))
                .as("replaced only after its grace period and a back-off")
                .containsExactly(0L, 50L);
    }

    @Test
    void eachIndexHasItsOwnLimit() {
        Rig rig = job(INDEXED + "completions: 3, parallelism: 3, backoffLimitPerIndex: 1", Rig.task("3s", 1))
                .settle();

        assertThat(rig.reason(Kind.JOB, "Failed")).isEqualTo("FailedIndexes");
        assertThat(rig.get(Kind.JOB).status().toMap())
                .containsEntry("failedIndexes", "0-2")
                .containsEntry("failed", 6L);
    }

    @Test
    void aSuccessPolicyEndsTheJobEarly() {
        Rig rig = job(
                        INDEXED + "completions: 9, parallelism: 2, successPolicy: {rules: [{succeededIndexes: '0'}]}",
                        Rig.task("3s", 0))
                .settle();

        assertThat(rig.reason(Kind.JOB, "Complete")).isEqualTo("SuccessPolicy");
        assertThat(rig.get(Kind.JOB).status().get("completedIndexes")).isEqualTo("0,1");
    }

    @Test
    void aFinishedJobGoesWithItsPodsAfterItsTimeToLive() {
        Rig rig = job("ttlSecondsAfterFinished: 100", Rig.task("3s", 0));

        assertThat(rig.run(100).all(Kind.POD)).hasSize(1);
        assertThat(rig.run(10).all(Kind.POD)).isEmpty();
        assertThat(rig.all(Kind.JOB)).isEmpty();
    }

    @Test
    void podsThatEndWhileTheControllersAreStoppedAreCountedOnce() {
        Rig rig = job("completions: 6, parallelism: 2", Rig.task("3s", 0));

        for (int i = 0; i < 3; i++) {
            rig.run(2).sim.stopComponent("controllers");
            rig.run(10).sim.startComponent("controllers");
        }

        assertThat(rig.settle().get(Kind.JOB).status().get("succeeded")).isEqualTo(6L);
        assertThat(rig.all(Kind.POD))
                .hasSize(6)
                .allMatch(pod -> pod.meta().finalizers().isEmpty());
    }

    @ParameterizedTest
    @CsvSource({"15, 35", "30, 30"})
    void resumingRestartsTheDeadlineUnlessTheFirstHasPassed(long resumedAt, long failsAt) {
        Rig rig = job("activeDeadlineSeconds: 20", Rig.task("1h", 0)).run(10).set(Kind.JOB, "suspend", true);

        rig.run(resumedAt - 10).set(Kind.JOB, "suspend", false).settle();

        assertThat(rig.reason(Kind.JOB, "Failed")).isEqualTo("DeadlineExceeded");
        assertThat(rig.get(Kind.JOB).conditions().get("FailureTarget"))
                .extracting(target -> (target.since() - rig.sim.world().startTime()) / Times.SECOND)
                .isEqualTo(failsAt);
    }

    /** The template of pods that run for an hour, and exit with 0 that long after they are told to stop. */
    private static String stoppingAfter(String time) {
        return Rig.task("1h", 0).replace("annotations: {", "annotations: {towtank/stop-after: " + time + ", ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "podReplacementPolicy: Failed, ", INDEXED + "backoffLimitPerIndex: 0, "})
    void podsThatAFailingJobDeletesCountAsFailedAndFailNoIndex(String policy) {
        Rig rig = job(policy + "completions: 2, parallelism: 2, activeDeadlineSeconds: 20", stoppingAfter("200ms"))
                .settle();

        assertThat(rig.reason(Kind.JOB, "Failed")).isEqualTo("DeadlineExceeded");
        assertThat(rig.get(Kind.JOB).status().toMap())
                .containsEntry("failed", 2L)
                .doesNotContainKey("succeeded");
        assertThat(rig.get(Kind.JOB).status().string("failedIndexes", "")).isEmpty();
    }

    @Test
    void aJobThatIsBeingDeletedLetsItsPodsGoUncounted() {
        Rig rig = job("completions: 2, parallelism: 2", stoppingAfter("20s")).run(10);

        rig.sim.server().delete(Kind.JOB.key("w"), Deletion.DEFAULT.withPropagation(Deletion.Propagation.FOREGROUND));

        assertThat(rig.run(10).get(Kind.JOB).status().toMap())
                .containsEntry("terminating", 2L)
                .doesNotContainKey("failed");
        assertThat(rig.all(Kind.POD))
                .hasSize(2)
                .allMatch(pod -> pod.meta().finalizers().isEmpty());
    }

    @Test
    void aBackOffBesideAReadyPodFreezesTheStatusSoThatAnEvictedPodCanStillSucceed() {
        Rig rig = job("completions: 2, parallelism: 2", stoppingAfter("5s")).run(15);

        rig.sim.server().evict(rig.all(Kind.POD).get(0).key(), Deletion.DEFAULT);

        assertThat(rig.run(4).get(Kind.JOB).status().toMap())
                .containsEntry("active", 2L)
                .doesNotContainKey("failed");
        assertThat(rig.run(30).get(Kind.JOB).status().toMap())
                .containsEntry("active", 1L)
                .containsEntry("succeeded", 1L)
                .doesNotContainKey("failed");
    }

    @Test
    void theFailedPodOfAnIndexIsCountedOnlyOnceItIsReplaced() {
        Rig rig = job(INDEXED + "completions: 1, backoffLimitPerIndex: 1", Rig.task("5s", 1))
                .run(12);

        assertThat(rig.get(Kind.JOB).status().has("failed")).isFalse();
        assertThat(rig.all(Kind.POD))
                .singleElement()
                .matches(pod -> pod.isFinished() && !pod.meta().finalizers().isEmpty());
        assertThat(rig.run(8).get(Kind.JOB).status().get("failed")).isEqualTo(1L);
    }
}
