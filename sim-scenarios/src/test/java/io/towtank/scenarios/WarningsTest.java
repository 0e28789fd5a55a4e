package io.towtank.scenarios;

import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.document;
import static io.towtank.scenarios.Samples.play;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.towtank.core.model.Kind;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a run meets that is not modelled, or that looks like a slip, it names. */
class WarningsTest {
    private static final String DELETE = "steps: [{at: 10s, delete: {target: pod/p}}]";

    private static String pod(String container, String spec) {
        return document("{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: c, "
                + container + "}], " + spec + "}}");
    }

    static Stream<Arguments> cases() {
        return Stream.of(
                arguments("behaviours: [{selector: app=wbe, runFor: 1s}]", WEB, "matched no container"),
                arguments("behaviours: [{selector: app=web, image: web, runFor: 1s}]", WEB, "matched no container"),
                arguments("steps: [{at: 1m, behaviours: {container: wbe, runFor: 1s}}]", WEB, "matched no container"),
                arguments("invariants: [{rejections: {selector: app=wbe}, count: 0}]", WEB, "matched no pod"),
                arguments("invariants: [{pending: {selector: app=wbe}, max: 1m}]", WEB, "matched no pod"),
                arguments(
                        "invariants: [{rejections: {reason: OutOfCpu}, count: 0}]",
                        pod("resources: {requests: {cpu: 64}}", "nodeName: pool-1"),
                        "did you mean \"OutOfcpu\""),
                arguments("", pod("", "nodeName: pool-9"), "pool-9, names no node"),
                arguments("", pod("restartPolicy: Never", ""), "own restartPolicy"),
                arguments(DELETE, pod("lifecycle: {preStop: {httpGet: {port: 80}}}", ""), "preStop hook"),
                arguments(
                        "",
                        document(
                                "{apiVersion: v1, kind: Node, metadata: {name: a, name: b}, status: {capacity: {cpu: 1, memory: 1Gi}}}"),
                        "\"name\""));
    }

    @ParameterizedTest(name = "{2}")
    @MethodSource("cases")
    void earnsAWarning(String spec, String objects, String text) {
        assertThat(play(spec, objects).warnings()).singleElement().asString().contains(text);
    }

    @Test
    void thePodsOfADeletedNodeAreNoSlip() {
        Result result = play("steps: [{at: 1m, delete: {target: node/pool-1}}]", pod("", "nodeName: pool-1"));

        assertThat(Samples.pods(result)).isEmpty();
        assertThat(result.warnings()).isEmpty();
    }

    @Test
    void whatIsModelledEarnsNone() {
        String controller = WEB.replace("apps/v1", "v1")
                .replace("Deployment", "ReplicationController")
                .replace("{matchLabels: {app: web}}", "{app: web}");
        Result result = play("steps: [{at: 1m, behaviours: {selector: app=web, memory: 1Gi}}]", controller);

        assertThat(result.simulation().server().list(Kind.REPLICATION_CONTROLLER))
                .singleElement()
                .satisfies(stored ->
                        assertThat(stored.status().number("observedGeneration")).isEqualTo(1));
        assertThat(Samples.pods(result)).hasSize(3);
        assertThat(result.warnings()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[sleep, '20']",
                "[/bin/sleep, '20']",
                "[/bin/sh, -c, sleep 20]",
                "[bash, -c, '/usr/bin/sleep 20s']"
            })
    void aHookThatOnlySleepsTakesItsTime(String command) {
        Result result = play(DELETE, pod("lifecycle: {preStop: {exec: {command: " + command + "}}}", ""));

        assertThat(result.simulation().elapsed()).isEqualTo(Duration.ofSeconds(30));
        assertThat(result.warnings()).isEmpty();
    }
}
