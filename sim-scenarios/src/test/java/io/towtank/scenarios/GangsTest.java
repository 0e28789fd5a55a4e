package io.towtank.scenarios;

import static io.towtank.scenarios.Samples.document;
import static io.towtank.scenarios.Samples.pods;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.scenarios.report.Why;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Coscheduling, on two nodes of four GPUs. Each pod takes one GPU. */
class GangsTest {
    private static String configuration(String args) {
        return document("""
                {apiVersion: kubescheduler.config.k8s.io/v1, kind: KubeSchedulerConfiguration, profiles: [{
                 plugins: {multiPoint: {enabled: [{name: Coscheduling}]}, queueSort: {enabled: [{name: Coscheduling}], disabled: [{name: "*"}]}},
                 pluginConfig: [{name: Coscheduling, args: {%s}}]}]}""".formatted(args));
    }

    private static String job(String name, int size) {
        return document("""
                {apiVersion: batch/v1, kind: Job, metadata: {name: %1$s}, spec: {parallelism: %2$d, completions: %2$d, template: {
                 metadata: {labels: {scheduling.x-k8s.io/pod-group: %1$s}, annotations: {towtank/run-for: 10m}},
                 spec: {restartPolicy: Never, containers: [{name: c, image: c, resources: {limits: {nvidia.com/gpu: 1}}}]}}}}""".formatted(name, size));
    }

    private static String group(String name, String spec) {
        return document("{apiVersion: scheduling.x-k8s.io/v1alpha1, kind: PodGroup, metadata: {name: %s}, spec: {%s}}"
                .formatted(name, spec));
    }

    private static String gang(String name, int size) {
        return group(name, "minMember: " + size) + job(name, size);
    }

    private static Scenario scenario(String spec, String... documents) {
        return Scenario.parse(Samples.text(
                "nodeGroups: [{name: gpu, size: 2, maxSize: 3, allocatable: {cpu: 32, memory: 64Gi, nvidia.com/gpu: 4}}]\n"
                        + spec,
                documents));
    }

    @ParameterizedTest
    @ValueSource(strings = {"timing: {preset: instant}", ""})
    void aGangThatIsTooLargeTakesNothingAndComesToRest(String timing) {
        Result result = scenario(timing, configuration(""), gang("large", 12), gang("larger", 14), gang("small", 8))
                .play();

        assertThat(pods(result))
                .allMatch(pod -> pod.name().startsWith("small") ? pod.phase() == Phase.SUCCEEDED : !pod.isBound());
        assertThat(result.endedAt()).isLessThan(Duration.ofMinutes(12));
        assertThat(result.gaps()).isEmpty();
        assertThat(Why.of(result.simulation(), "job/large").toText())
                .contains("only 8 of the 12 pods that it needs found room", "Insufficient nvidia.com/gpu");
    }

    @Test
    void gangsThatFitOneAtATimeRunOneAfterTheOther() {
        for (long seed = 1; seed <= 8; seed++) {
            Result result = scenario("", configuration(""), gang("a", 6), gang("b", 6), gang("c", 6))
                    .play(seed);

            assertThat(pods(result)).hasSize(18).allMatch(pod -> pod.phase() == Phase.SUCCEEDED);
            assertThat(pods(result).stream()
                            .map(pod -> pod.name().charAt(0) + " "
                                    + (pod.status().startTime()
                                                    - result.simulation()
                                                            .world()
                                                            .startTime())
                                            / (5 * Times.MINUTE))
                            .distinct())
                    .as("each gang starts as a whole")
                    .hasSize(3);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "podGroupBackoffSeconds: 30"})
    void theAutoscalerMakesRoomForAGang(String args) {
        Result result = scenario("autoscaler: {}", configuration(args), gang("large", 12))
                .play();

        assertThat(result.simulation().server().list(Kind.JOB))
                .singleElement()
                .matches(job -> job.conditions().isTrue("Complete"));
    }

    @Test
    void minResourcesRefuseAGangUntilTheQueueIsFlushedAfterANewNode() {
        Result result = scenario(
                        "autoscaler: {}",
                        configuration(""),
                        group("g", "minMember: 12, minResources: {nvidia.com/gpu: 12}"),
                        job("g", 12))
                .play();

        assertThat(result.simulation().events())
                .anyMatch(event -> event.message().contains("resource gap: nvidia.com/gpu=4"));
        assertThat(result.simulation().server().list(Kind.JOB))
                .singleElement()
                .matches(job -> job.conditions().isTrue("Complete"));
    }

    @Test
    void aNearlyCompleteGangHoldsItsRoomUntilItsTimeout() {
        Result result = scenario(
                        "duration: 25s",
                        configuration("permitWaitingTimeSeconds: 20, podGroupRejectPercentage: 15"),
                        gang("g", 9))
                .play();

        assertThat(pods(result)).noneMatch(Pod::isBound);
        assertThat(result.simulation().events())
                .anyMatch(event ->
                        event.message().contains("rejected due to timeout after waiting 20s at plugin Coscheduling"))
                .noneMatch(event -> event.message().contains("optimistic"));
    }

    @Test
    void podsWaitForTheirSiblingsAndTheirGroup() {
        Result result = scenario("", configuration(""), group("few", "minMember: 3"), job("few", 2), job("stray", 1))
                .play();

        assertThat(pods(result)).noneMatch(Pod::isBound);
        assertThat(Why.of(result.simulation(), "job/few").toText()).contains("cannot find enough sibling pods");
        assertThat(Why.of(result.simulation(), "job/stray").toText()).contains("PodGroup not found");
    }

    @Test
    void aGangIsAGapWithoutAProfileThatSchedulesIt() {
        assertThat(scenario("", gang("g", 2)).play().gaps())
                .map(ListedGap::code)
                .containsExactly("pod-group");
    }

    @Test
    void refusesAMalformedGroup() {
        assertThatThrownBy(() -> scenario("", configuration(""), group("g", "minMember: many"))
                        .play())
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("scenario:", "spec.minMember");
    }
}
