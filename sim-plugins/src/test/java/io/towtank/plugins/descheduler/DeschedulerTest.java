package io.towtank.plugins.descheduler;

import static io.towtank.plugins.descheduler.Fixtures.alone;
import static io.towtank.plugins.descheduler.Fixtures.cluster;
import static io.towtank.plugins.descheduler.Fixtures.evicted;
import static io.towtank.plugins.descheduler.Fixtures.evictionTimes;
import static io.towtank.plugins.descheduler.Fixtures.evictions;
import static io.towtank.plugins.descheduler.Fixtures.node;
import static io.towtank.plugins.descheduler.Fixtures.policy;
import static io.towtank.plugins.descheduler.Fixtures.profile;
import static io.towtank.plugins.descheduler.Fixtures.settled;
import static io.towtank.plugins.descheduler.Fixtures.strategy;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Simulation;
import io.towtank.core.api.Deletion;
import io.towtank.core.engine.loop.EventLoop;
import io.towtank.core.journal.Entry;
import io.towtank.core.journal.Event;
import io.towtank.core.journal.Note;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Times;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeschedulerTest {
    private static final DeschedulerSettings EVERY_MINUTE = DeschedulerSettings.every(Duration.ofMinutes(1));
    private static final String ALL_TOO_OLD = profile("deschedule", "PodLifeTime", "maxPodLifeTimeSeconds: 1");
    private static final String TAINTS = strategy("deschedule", "RemovePodsViolatingNodeTaints", "");
    private static final String BUDGET = """
        ---
        {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web},
         spec: {minAvailable: 1, selector: {matchLabels: {app: web}}},
         status: {observedGeneration: 1, disruptionsAllowed: 1, currentHealthy: 2, desiredHealthy: 1}}
        """;

    private static void taint(Simulation simulation, String node) {
        simulation.server().patch(Kind.NODE.key(node), it -> it.withTaint(Taint.of("bad", Taint.Effect.NO_SCHEDULE)));
    }

    @Test
    void aJobRunsOnceAndAgainWhenItIsStartedAgain() {
        Simulation simulation = settled(alone(TAINTS + cluster(1)));
        taint(simulation, "a");
        simulation.runFor(Duration.ofHours(1));
        assertThat(evicted(simulation)).isEmpty();
        simulation.stopComponent("descheduler");
        simulation.startComponent("descheduler");
        simulation.runUntilSettled();
        assertThat(evictions(simulation)).singleElement().satisfies(event -> {
            assertThat(event.reason()).isEqualTo("RemovePodsViolatingNodeTaints");
            assertThat(event.message()).isEqualTo("pod eviction from a node by sigs.k8s.io/descheduler");
        });
    }

    @Test
    void anIdleWeekIsFreeAndAChangeWakesItAtTheNextInterval() {
        Simulation simulation = settled(alone(TAINTS + cluster(1)).with(EVERY_MINUTE));
        long before = simulation.service(EventLoop.class).handled();
        simulation.runFor(Duration.ofDays(7).plusSeconds(10));
        assertThat(simulation.service(EventLoop.class).handled()).isEqualTo(before);
        taint(simulation, "a");
        assertThat(simulation.runUntilSettled()).isTrue();
        assertThat(evictionTimes(simulation)).containsExactly(7 * 86_400L + 60);
    }

    @Test
    void itSleepsUntilAPodIsTooOld() {
        Simulation simulation =
                settled(alone(strategy("deschedule", "PodLifeTime", "maxPodLifeTimeSeconds: 39600") + cluster(1))
                        .with(EVERY_MINUTE));
        // At ten hours the pod's age equals the maximum, which is not enough.
        assertThat(evictionTimes(simulation)).containsExactly(36_060L);
        assertThat(simulation.service(EventLoop.class).handled()).isLessThan(20);
    }

    @ParameterizedTest
    @CsvSource({"15 3 * * *, 11700", "0 0 * * *, 86400", "@every 90s, 90"})
    void aCronJobWaitsForItsSchedule(String schedule, long seconds) {
        Simulation simulation = alone(policy("profiles: [" + ALL_TOO_OLD + "]") + cluster(1))
                .with(DeschedulerSettings.onSchedule(schedule))
                .build();
        simulation.runFor(Duration.ofDays(2));
        assertThat(evictionTimes(simulation)).containsExactly(seconds);
    }

    @Test
    void evictionsKeepToTheClientsRateLimitAndPassesDoNotOverlap() {
        Simulation simulation = settled(alone(policy("profiles: [" + ALL_TOO_OLD + "]") + cluster(30))
                .with(DeschedulerSettings.every(Duration.ofSeconds(1))));
        // As upstream, the pass that follows at once may not have seen the last eviction yet, and repeat it.
        assertThat(evicted(simulation)).hasSizeBetween(30, 31);
        assertThat(evicted(simulation).subList(0, 30)).doesNotHaveDuplicates();
        assertThat(evictionTimes(simulation).get(29)).isEqualTo(4L);
    }

    private static final class Clock implements DescheduleStrategy<Clock.NoArgs> {
        record NoArgs() {}

        @Override
        public Class<NoArgs> argsType() {
            return NoArgs.class;
        }

        @Override
        public void deschedule(NoArgs args, Pass pass) {
            pass.warn("minute " + pass.now() / Times.MINUTE % 60);
        }
    }

    @Test
    void aStrategyThatReadsTheClockGetsEveryPassAndLetsTheClusterSettle() {
        Simulation simulation =
                settled(alone(strategy("deschedule", "Clock", "") + cluster(1)).with(new Clock(), EVERY_MINUTE));
        simulation.runFor(Duration.ofSeconds(150));
        assertThat(simulation.warnings()).containsExactly("minute 0", "minute 1", "minute 2");
    }

    @Test
    void theLastSettingsReplaceTheOthers() {
        Simulation simulation = settled(alone(policy("profiles: [" + ALL_TOO_OLD + "]") + cluster(3))
                .with(EVERY_MINUTE.asDryRun(), DeschedulerSettings.once().withRateLimit(0.1, 1)));
        assertThat(evictionTimes(simulation)).containsExactly(0L, 10L, 20L);
    }

    @Test
    void aBudgetRefusesUntilItChanges() {
        String policy = policy("evictionFailureEventNotification: true, profiles: [" + ALL_TOO_OLD + "]");
        Simulation simulation = settled(alone(policy + cluster(2) + BUDGET).with(EVERY_MINUTE));
        assertThat(evicted(simulation)).hasSize(1);
        assertThat(simulation.events())
                .filteredOn(Event::warning)
                .isNotEmpty()
                .allSatisfy(event -> assertThat(event.message())
                        .isEqualTo("pod eviction from a node by sigs.k8s.io/descheduler failed: error when evicting pod"
                                + " (ignoring) \""
                                + event.about().name()
                                + "\": Cannot evict pod as it would violate the pod's disruption budget."));
        simulation.server().delete(Kind.POD_DISRUPTION_BUDGET.key("default", "web"), Deletion.DEFAULT);
        simulation.runUntilSettled();
        assertThat(evicted(simulation)).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({"Total, total, 1", "PerNode, node, 1", "PerNamespace, namespace, 3"})
    void aLimitEndsTheStrategyTheNodeOrThePod(String field, String word, int failures) {
        String policy = policy("evictionFailureEventNotification: true, maxNoOfPodsToEvict" + field + ": 2, profiles: ["
                + ALL_TOO_OLD + "]");
        Simulation simulation = settled(alone(policy + cluster(5)));
        assertThat(evicted(simulation)).hasSize(2);
        assertThat(simulation.events())
                .filteredOn(Event::warning)
                .hasSize(failures)
                .allMatch(event -> event.message().endsWith(" failed: " + word + " eviction limit exceeded (2)"));
    }

    @Test
    void aDryRunListsEachPodOnceAndTouchesNothing() {
        String policy =
                strategy("balance", "LowNodeUtilization", "thresholds: {memory: 20}, targetThresholds: {memory: 70}");
        Simulation simulation = settled(alone(policy + cluster(8) + BUDGET).with(EVERY_MINUTE.asDryRun()));
        assertThat(simulation.events()).isEmpty();
        assertThat(simulation.server().list(Kind.POD)).hasSize(8).allMatch(Pod::isActive);
        assertThat(simulation.service(DeschedulerFindings.class).wouldEvict())
                .extracting(DryRunEviction::why)
                .containsExactly("its node is overutilized (memory 80% against 70%), and b is underutilized");
    }

    @Test
    void theJournalLeadsFromAnEvictionToItsReasonAndCause() {
        Simulation simulation = settled(alone(TAINTS + cluster(1)).with(EVERY_MINUTE));
        taint(simulation, "a");
        simulation.runUntilSettled();
        Entry link = evictions(simulation).get(0);
        while (!(link instanceof Note)) {
            link = simulation.journal().entry(link.cause());
        }
        assertThat(((Note) link).message())
                .isEqualTo(
                        "RemovePodsViolatingNodeTaints asks to evict it from a: it does not tolerate its node's taint"
                                + " bad:NoSchedule");
        assertThat(simulation.journal().entry(link.cause()).about().name()).isEqualTo("a");
    }

    @Test
    void realUsageWakesItWhenItCrossesTheTarget() {
        String args = "thresholds: {memory: 20}, targetThresholds: {memory: 50}, metricsUtilization: {source:"
                + " KubernetesMetrics}";
        String policy = policy("metricsProviders: [{source: KubernetesMetrics}], profiles: ["
                + profile("balance", "LowNodeUtilization", args) + "]");
        String growing = cluster(2).replace("labels: {app: web}", "annotations: {towtank/memory: \"0s=1Gi,20m=3Gi\"}");
        Simulation simulation = alone(policy + growing)
                .components("kubelet")
                .with(DeschedulerSettings.every(Duration.ofMinutes(2)))
                .build();
        assertThat(simulation.runUntilSettled()).isTrue();
        assertThat(evictionTimes(simulation)).containsExactly(16 * 60L);
        assertThat(simulation.warnings()).singleElement().asString().contains("moving average");
    }

    @Test
    void aSinglePassThatCannotActSaysWhy() {
        assertThat(settled(alone(TAINTS + node("a", ""))).warnings())
                .singleElement()
                .asString()
                .contains("two Ready nodes");
        assertThat(settled(alone(TAINTS + cluster(0))).warnings())
                .singleElement()
                .asString()
                .contains("before any pod");
    }

    /** Prefers, and protects, pods by their names. */
    static final class ByName implements EvictionOrder<ByName.Args>, EvictionFilter<ByName.Args> {
        record Args(String spare) {}

        @Override
        public Class<Args> argsType() {
            return Args.class;
        }

        @Override
        public Comparator<Pod> order(Args args, Pass pass) {
            return Comparator.comparing(Pod::name).reversed();
        }

        @Override
        public Predicate<Pod> filter(Args args, Pass pass) {
            return pod -> !pod.name().equals(args.spare());
        }
    }

    @ParameterizedTest
    @CsvSource({"sort, web-4", "presort, old"})
    void aUsersOrderAndFilterSteerAStockStrategy(String point, String first) {
        String policy = policy("""
            maxNoOfPodsToEvictTotal: 2, profiles: [{name: main,
             pluginConfig: [{name: ByName, args: {spare: web-5}}, {name: PodLifeTime, args: {maxPodLifeTimeSeconds: 1}}],
             plugins: {deschedule: {enabled: [PodLifeTime]}, filter: {enabled: [ByName]}, %s: {enabled: [ByName]}}}]\
            """.formatted(point));
        String older = Fixtures.pod("old", "b", "1Gi").replace("T23:", "T22:");
        Simulation simulation = settled(alone(policy + cluster(5) + older).with(new ByName()));
        assertThat(evicted(simulation)).startsWith(first).contains("web-4").hasSize(2);
    }

    private static String deployment(int replicas, String memory, String spec) {
        return """
            ---
            {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: %d, selector: {matchLabels: {app: web}},
             template: {metadata: {labels: {app: web}},
               spec: {%s containers: [{name: web, image: web, resources: {requests: {memory: %s}}}]}}}}
            """.formatted(replicas, spec, memory);
    }

    private static List<EvictionLoop> loopsInAnHour(Simulation simulation) {
        simulation.runFor(Duration.ofHours(1));
        return simulation.service(DeschedulerFindings.class).loops();
    }

    @Test
    void aLoopNamesTheFilterThatKeepsPodsAway() {
        String yaml = strategy("balance", "RemoveDuplicates", "")
                + node("a", "")
                + node("b", "").replace("10Gi", "1Gi")
                + deployment(2, "2Gi", "");
        Simulation simulation =
                Simulation.builder().add(yaml).with(EVERY_MINUTE).build();
        assertThat(loopsInAnHour(simulation)).singleElement().satisfies(loop -> {
            assertThat(loop.schedulerPlugin()).contains("NodeResourcesFit");
            assertThat(simulation.warnings()).containsExactly(loop.message());
            assertThat(loop.message())
                    .isEqualTo("eviction loop: RemoveDuplicates evicts the pods of Deployment default/web pass after"
                            + " pass, to no effect: the scheduler's NodeResourcesFit filter keeps them off b"
                            + " (Insufficient memory), so they go to a");
        });
    }

    @Test
    void aPodThatAlternatesBetweenNodesIsALoopThatNamesNoPlugin() {
        String policy =
                strategy("balance", "LowNodeUtilization", "thresholds: {memory: 20}, targetThresholds: {memory: 50}");
        Simulation simulation = Simulation.builder()
                .add(policy + cluster(0) + deployment(1, "6Gi", ""))
                .with(EVERY_MINUTE)
                .build();
        assertThat(loopsInAnHour(simulation))
                .extracting(EvictionLoop::schedulerPlugin)
                .containsExactly(Optional.empty());
    }

    @Test
    void slowProgressIsNoLoop() {
        String policy =
                policy("maxNoOfPodsToEvictTotal: 1, profiles: [" + profile("balance", "RemoveDuplicates", "") + "]");
        Simulation simulation = settled(Simulation.builder()
                .add(policy + node("a", "") + deployment(16, "100Mi", ""))
                .with(EVERY_MINUTE));
        simulation.apply(node("b", ""));
        assertThat(loopsInAnHour(simulation)).isEmpty();
        assertThat(evicted(simulation)).hasSize(8);
    }

    @Test
    void beingChasedFromNodeToNodeByTaintsIsNoLoop() {
        String nodes = IntStream.range(0, 8).mapToObj(i -> node("n" + i, "")).collect(Collectors.joining());
        Simulation simulation = settled(Simulation.builder()
                .add(TAINTS + nodes + deployment(1, "1Gi", ""))
                .with(EVERY_MINUTE));
        for (int i = 0; i < 6; i++) {
            taint(simulation, simulation.server().list(Kind.POD).get(0).nodeName());
            simulation.runFor(Duration.ofSeconds(90));
        }
        assertThat(loopsInAnHour(simulation)).isEmpty();
        assertThat(evicted(simulation)).hasSize(6);
    }
}
