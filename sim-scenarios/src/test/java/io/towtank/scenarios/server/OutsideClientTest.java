package io.towtank.scenarios.server;

import static io.towtank.scenarios.assertj.SimulationAssert.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.towtank.core.Simulation;
import io.towtank.core.Workload;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.scenarios.Play;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.junit.SimulationTest;
import io.towtank.scenarios.report.Report;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.platform.testkit.engine.EngineTestKit;

@Timeout(180)
class OutsideClientTest {
    static class QuietDay {
        @SimulationTest
        void passesOnlyBecauseNoTimerFired(Simulation sim, KubernetesClient client) {
            client.configMaps().inform();
            assertThat(sim)
                    .always(Duration.ofHours(24), it -> assertThat(sim.pods()).isEmpty());
        }
    }

    @Test
    void aClaimOverASpanIsInconclusiveAndPromisesNoReplay() {
        assertThat(EngineTestKit.engine("junit-jupiter")
                        .selectors(selectClass(QuietDay.class))
                        .execute()
                        .testEvents()
                        .failed()
                        .list())
                .singleElement()
                .asString()
                .contains("outside-client", "seed 1")
                .doesNotContain("Replay");
    }

    @SimulationTest
    void aClientThatOnlyAsksHasNoTimersAndSeesThePresent(Simulation sim, KubernetesClient client) {
        assertThat(sim.now()).isBetween(Instant.now().minusSeconds(180), Instant.now());
        sim.apply("{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: hunter2}, data: {b: aGk=}}");
        sim.runFor(Duration.ofHours(1));

        assertThat(client.secrets().withName("s").get().getData()).isEqualTo(Map.of("a", "aHVudGVyMg==", "b", "aGk="));
    }

    @Test
    void noResultShowsTheValueOfAnAppliedSecret() {
        Play play = Scenario.parse("""
                apiVersion: towtank/v1
                kind: Scenario
                spec: {steps: [{at: 1s, expect: {object: secret/s, path: data.a, equals: other}}]}
                ---
                {apiVersion: v1, kind: Secret, metadata: {name: s}}
                """).start(1);
        play.simulation().apply("{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: hunter2}}");
        Result result = play.finish();

        assertThat(result.passed()).isFalse();
        assertThat(Report.of(result).toText() + Report.of(result).toJson()).doesNotContain("hunter2", "aHVudGVyMg");
        assertThatThrownBy(() ->
                        play.simulation().apply("{apiVersion: v1, kind: Secret, metadata: {name: s}, data: hunter2}"))
                .hasMessageNotContaining("hunter2");
    }

    private static List<String> gaps(Simulation sim) {
        return sim.diagnostics().stream()
                .filter(Diagnostic::isGap)
                .map(Diagnostic::code)
                .toList();
    }

    @Test
    void aClientThatPollsFromAnotherThreadHasTimers() {
        Simulation sim = Simulation.builder().build();
        try (KubernetesApi api = KubernetesApi.serve(sim);
                KubernetesClient client = api.newClient()) {
            api.setPause(Duration.ofMillis(1));
            CompletableFuture.runAsync(() -> client.configMaps().list()).join();
            sim.runFor(Duration.ofHours(1));
        }

        assertThat(gaps(sim)).containsExactly("outside-client");
    }

    @Test
    void aFastClockOutrunsAControllerButNotAWait() throws InterruptedException {
        Simulation sim = Simulation.builder().build();
        sim.addNodes(NodeGroup.named("pool").build());
        sim.apply(Workload.pod("slow").annotation("towtank/ready-after", "1m"));
        try (KubernetesApi api = KubernetesApi.serve(sim);
                KubernetesClient client = api.newClient()) {
            api.setPause(Duration.ofMillis(1));
            api.setSpeed(100_000);
            client.pods().withName("slow").waitUntilReady(2, TimeUnit.MINUTES);
            assertThat(gaps(sim)).isEmpty();

            client.configMaps().inform();
            Instant end = sim.now().plus(Duration.ofMinutes(10));
            while (sim.now().isBefore(end)) {
                Thread.sleep(10);
            }
        }

        assertThat(gaps(sim)).containsExactly("outside-client");
    }
}
