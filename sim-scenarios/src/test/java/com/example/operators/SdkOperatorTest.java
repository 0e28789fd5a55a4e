package com.example.operators;

import static io.towtank.scenarios.assertj.SimulationAssert.assertThat;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import com.example.operators.PreviewOperator.Preview;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfigurationBuilder;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.rate.LinearRateLimiter;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.polling.PerResourcePollingConfigurationBuilder;
import io.javaoperatorsdk.operator.processing.event.source.polling.PerResourcePollingEventSource;
import io.javaoperatorsdk.operator.processing.event.source.polling.PollingConfiguration;
import io.javaoperatorsdk.operator.processing.event.source.polling.PollingEventSource;
import io.towtank.core.Simulation;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.scenarios.junit.SimulationTest;
import io.towtank.scenarios.operator.OperatorProgram;
import io.towtank.scenarios.operator.OperatorSdk;
import io.towtank.scenarios.operator.SimulatedOperator;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class SdkOperatorTest {
    private final List<Instant> attempts = new ArrayList<>();

    private static SimulatedOperator startPreviews(Simulation sim, List<Instant> attempts) {
        sim.addNodes(NodeGroup.named("pool").size(2).build());
        sim.apply(PreviewOperator.DEFINITION);
        SimulatedOperator operator = SimulatedOperator.start(
                sim, "previews", OperatorSdk.reconciler(process -> new PreviewOperator(process.clock(), attempts)));
        sim.apply(PreviewOperator.SHOP);
        return operator;
    }

    @SimulationTest(seeds = 2)
    void dependentsStatusFinalizerAndTimeToLiveAllWork(Simulation sim) {
        startPreviews(sim, attempts);
        sim.runFor(ofMinutes(59));
        Preview shop = sim.get(Preview.class, "default", "shop").orElseThrow();
        assertThat(shop.getStatus().ready()).isEqualTo(2);
        assertThat(shop.getFinalizers()).containsExactly("previews.example.com/finalizer");
        assertThat(attempts).hasSizeBetween(60, 70);

        sim.runFor(ofMinutes(3));
        assertThat(sim.list(Preview.class)).isEmpty();
        assertThat(sim.get(ConfigMap.class, "default", "shop")).isEmpty();
        assertThat(sim).pods().isEmpty();
    }

    @Test
    void aSeedGivesOneDigestInAHundredRuns() {
        Set<String> digests = new HashSet<>();
        for (int run = 0; run < 100; run++) {
            Simulation sim = Simulation.builder().seed(7).hunt(true).build();
            startPreviews(sim, new ArrayList<>()).injectRandomly(0.05);
            sim.runFor(ofHours(2));
            assertThat(sim.list(Preview.class)).isEmpty();
            digests.add(sim.digest());
        }
        assertThat(digests).hasSize(1);
    }

    @SimulationTest(seeds = 10, hunt = true)
    void aSoundOperatorOutlivesEveryFault(Simulation sim) {
        SimulatedOperator operator = startPreviews(sim, attempts).injectRandomly(0.3);
        sim.runFor(ofMinutes(5));
        operator.injectRandomly(0).restart();
        sim.runFor(ofMinutes(1));
        assertThat(sim.get(Preview.class, "default", "shop")
                        .orElseThrow()
                        .getStatus()
                        .ready())
                .isEqualTo(2);
    }

    private final class Probe implements Reconciler<ConfigMap> {
        private final Clock clock;
        private final Function<ConfigMap, UpdateControl<ConfigMap>> answer;
        private final Function<EventSourceContext<ConfigMap>, List<EventSource<?, ConfigMap>>> sources;

        Probe(Clock clock, Function<ConfigMap, UpdateControl<ConfigMap>> answer) {
            this(clock, answer, context -> List.of());
        }

        Probe(
                Clock clock,
                Function<ConfigMap, UpdateControl<ConfigMap>> answer,
                Function<EventSourceContext<ConfigMap>, List<EventSource<?, ConfigMap>>> sources) {
            this.clock = clock;
            this.answer = answer;
            this.sources = sources;
        }

        @Override
        public UpdateControl<ConfigMap> reconcile(ConfigMap map, Context<ConfigMap> context) {
            if (map.getMetadata().getName().equals("probe")
                    && map.getMetadata().getNamespace().equals("default")) {
                attempts.add(clock.instant());
                return answer.apply(map);
            }
            return UpdateControl.noUpdate();
        }

        @Override
        public List<EventSource<?, ConfigMap>> prepareEventSources(EventSourceContext<ConfigMap> context) {
            return sources.apply(context);
        }
    }

    private List<Long> secondsOfAttempts(Simulation sim, OperatorProgram program, Duration span) {
        sim.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: probe}}");
        Instant start = sim.now();
        SimulatedOperator.start(sim, "probe", program);
        sim.runFor(span);
        return attempts.stream()
                .map(time -> Duration.between(start, time).toSeconds())
                .toList();
    }

    @SimulationTest
    void retriesBackOffAndThenWaitForTheLongestInterval(Simulation sim) {
        OperatorProgram failing = OperatorSdk.reconciler(process -> new Probe(process.clock(), map -> {
            throw new IllegalStateException("no");
        }));
        assertThat(secondsOfAttempts(sim, failing, ofHours(11))).containsExactly(0L, 2L, 4L, 7L, 11L, 18L, 36_018L);
    }

    @SimulationTest
    void aRateLimitCountsVirtualTime(Simulation sim) {
        OperatorProgram limited = OperatorSdk.operator(
                settings -> {},
                (operator, process) -> operator.register(
                        new Probe(
                                process.clock(),
                                map -> UpdateControl.<ConfigMap>noUpdate().rescheduleAfter(ofSeconds(10))),
                        settings -> settings.withRateLimiter(new LinearRateLimiter(ofMinutes(1), 2))));
        assertThat(secondsOfAttempts(sim, limited, ofSeconds(100))).containsExactly(0L, 10L, 80L, 90L);
    }

    @SimulationTest
    void pollingSourcesPollInVirtualTime(Simulation sim) {
        ResourceID probe = new ResourceID("probe", "default");
        OperatorProgram polling = OperatorSdk.reconciler(process -> new Probe(
                process.clock(),
                map -> UpdateControl.noUpdate(),
                context -> List.of(
                        new PollingEventSource<Long, ConfigMap, String>(
                                Long.class,
                                new PollingConfiguration<>(
                                        "all",
                                        () -> Map.of(
                                                probe, Set.of(process.clock().millis())),
                                        ofSeconds(40),
                                        value -> "id")),
                        new PerResourcePollingEventSource<Instant, ConfigMap, String>(
                                Instant.class,
                                context,
                                new PerResourcePollingConfigurationBuilder<Instant, ConfigMap, String>(
                                                map -> Set.of(process.clock().instant()), ofSeconds(70))
                                        .withResourceIDMapper(value -> "id")
                                        .build()))));
        assertThat(secondsOfAttempts(sim, polling, ofSeconds(100))).containsExactly(0L, 40L, 70L, 80L);
    }

    @SimulationTest
    void anIdleOperatorLetsTheClusterSettle(Simulation sim) {
        secondsOfAttempts(
                sim,
                OperatorSdk.reconciler(process -> new Probe(process.clock(), map -> UpdateControl.noUpdate())),
                ofSeconds(1));
        assertThat(sim.runUntilSettled()).isTrue();
        assertThat(attempts).hasSize(1);
    }

    @Test
    void leaderElectionAndAMissingDefinitionAreRefused() {
        Simulation sim = Simulation.builder().build();
        assertThatIllegalStateException()
                .isThrownBy(() -> SimulatedOperator.start(
                        sim,
                        "led",
                        OperatorSdk.operator(
                                settings -> settings.withLeaderElectionConfiguration(
                                        LeaderElectionConfigurationBuilder.aLeaderElectionConfiguration("lock")
                                                .build()),
                                (operator, process) -> {})))
                .withMessageContaining("leader election");
        assertThatIllegalStateException()
                .isThrownBy(() -> SimulatedOperator.start(
                        sim,
                        "early",
                        OperatorSdk.reconciler(process -> new PreviewOperator(process.clock(), attempts))))
                .withMessageContainingAll("the operator early did not start", "previews");
    }
}
