package io.towtank.scenarios;

import static io.towtank.scenarios.Samples.edited;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Simulation;
import io.towtank.scenarios.report.Why;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What keeps a bound pod from serving: the bundled incident with its cure, and what {@code why} says of each cause. */
class PodLifeIncidentsTest {
    private static final String SLOW_START = "slow-start-is-killed";

    @Test
    void theSlowStarterIsKilledWhateverTheSeed() {
        Scenario scenario = Scenario.bundled(SLOW_START);
        for (long seed = 1; seed <= 10; seed++) {
            assertThat(scenario.play(seed).failures()).as("seed %d", seed).isEmpty();
        }
        assertThat(Why.of(scenario.play().simulation(), "deployment/api").toText())
                .contains("failed its liveness probe 3 times in a row: the container answers only after 1m");
    }

    @Test
    void aStartupProbeCuresIt() {
        String startup = "startupProbe: {tcpSocket: {port: 8000}, failureThreshold: 9}\n          livenessProbe:";
        Simulation cured = edited(SLOW_START, "livenessProbe:", startup).play().simulation();

        assertThat(cured.events()).noneMatch(event -> event.reason().equals("Killing"));
        assertThat(Why.of(cured, "deployment/api").heading()).contains("2 of 2 pods serve");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        towtank/ready-after: never | readinessProbe: {grpc: {port: 1}} | | does not pass its readiness probe
        towtank/unhealthy-after: 5s | readinessProbe: {grpc: {port: 1}} | | failed its readiness probe 3 times
        a: b | readinessProbe: {httpGet: {port: web}} | | has no port named web
        towtank/pull-time: 1h | | | waits for a pull of its image app:1
        towtank/image-pull: fails | | | each pull of its image app:1 fails
        a: b | envFrom: [{secretRef: {name: dv}}] | | secret "dv" not found
        a: b | securityContext: {runAsNonRoot: true, runAsUser: 0} | | breaks non-root policy
        a: b | | {at: 2m, shutdownNode: pool-1} | the node begins to shut down
        a: b | | {at: 2m, rebootNode: {node: pool-1, for: 10s}} | the node has booted
        """)
    void whyNamesTheCause(String annotation, String container, String step, String words) {
        Result result = Scenario.parse(
                        """
            apiVersion: towtank/v1
            kind: Scenario
            spec:
              duration: 3m
              nodeGroups: [{name: pool, kubelet: {shutdownGracePeriod: 30s}}]
              steps: [{at: 1m, apply: {apiVersion: v1, kind: Pod, metadata: {name: p, annotations: {%s}},
                       spec: {containers: [{name: c, image: "app:1", %s}]}}}, %s]
            ---
            {apiVersion: v1, kind: Secret, metadata: {name: db}}
            """.formatted(annotation, container == null ? "" : container, step == null ? "" : step))
                .play();

        assertThat(Why.of(result.simulation(), "pod/p").toText()).contains(words);
    }
}
