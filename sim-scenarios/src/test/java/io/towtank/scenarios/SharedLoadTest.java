package io.towtank.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Simulation;
import io.towtank.core.model.Kind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Three pods can carry the load, and two cannot. */
class SharedLoadTest {
    private static final String MEMORY = "totalMemory: 2400Mi";
    private static final String CPU = "totalCpu: 1400m, overloadAt: 1.2";

    private static int restarts(String kind, String behaviour, String spec, int nodes, long seed) {
        Simulation sim = Scenario.parse("""
                {apiVersion: towtank/v1, kind: Scenario, spec: {duration: 20m, behaviours: [{selector: app=web, %s}],
                  nodeGroups: [{name: pool, size: %d, allocatable: {cpu: 1, memory: 1500Mi}}], %s}}
                ---
                {apiVersion: apps/v1, kind: %s, metadata: {name: web}, spec: {replicas: 3,
                  selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [
                    {name: c, image: web, resources: {limits: {cpu: 500m, memory: 1Gi}}, livenessProbe: {grpc: {port: 1}, initialDelaySeconds: 300}}]}}}}
                """.formatted(behaviour, nodes, spec, kind))
                .play(seed)
                .simulation();
        return sim.server().list(Kind.POD).stream()
                .flatMap(pod -> pod.status().containers().stream())
                .mapToInt(container -> container.restartCount())
                .sum();
    }

    @ParameterizedTest
    @CsvSource({"Deployment, 0s", "Deployment, 10s..4m", "StatefulSet, 2m"})
    void theFirstPodToTurnReadyDoesNotCarryItAll(String kind, String readyAfter) {
        for (long seed = 1; seed <= 5; seed++) {
            assertThat(restarts(kind, CPU + ", readyAfter: " + readyAfter, "", 3, seed))
                    .isZero();
            assertThat(restarts(kind, MEMORY + ", readyAfter: " + readyAfter, "", 3, seed))
                    .isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {MEMORY, CPU})
    void theCascadeComesAfterALossOrWhenAPodFindsNoRoom(String load) {
        assertThat(restarts("Deployment", load, "steps: [{at: 5m, failNode: pool-1}]", 3, 1))
                .isGreaterThan(2);
        assertThat(restarts("Deployment", load, "", 2, 1)).isGreaterThan(2);
    }

    @Test
    void podsThatRunAtTimeZeroShareItAtOnce() {
        StringBuilder yaml = new StringBuilder("""
            {apiVersion: towtank/v1, kind: Scenario, spec: {duration: 1m, nodeGroups: [{name: pool, size: 3}],
              behaviours: [{selector: app=web, totalMemory: 2400Mi}]}}
            """);
        for (int i = 1; i <= 3; i++) {
            yaml.append("""
                ---
                {apiVersion: v1, kind: Pod, metadata: {name: p%d, labels: {app: web}}, status: {phase: Running},
                  spec: {nodeName: pool-%d, containers: [{name: c, image: web, resources: {limits: {memory: 1Gi}}}]}}
                """.formatted(i, i));
        }

        assertThat(Scenario.parse(yaml.toString()).play(1).simulation().server().list(Kind.POD))
                .hasSize(3)
                .allMatch(
                        pod -> pod.status().containers().stream().allMatch(container -> container.restartCount() == 0));
    }
}
