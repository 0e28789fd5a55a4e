package io.towtank.scenarios.autoscaler;

import static io.towtank.scenarios.autoscaler.Runs.ready;
import static io.towtank.scenarios.autoscaler.Runs.scenario;
import static io.towtank.scenarios.autoscaler.Runs.web;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.towtank.core.actor.Actor;
import io.towtank.core.kubelet.Cloud;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.plugins.autoscaler.AutoscalerSettings;
import io.towtank.plugins.autoscaler.ExpanderFactory;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** A user's expander and a user's autoscaler, as {@code docs/plugins.md} shows them. */
class OwnAutoscalingTest {
    @Test
    void aUsersExpanderPlugsInByName() {
        Scenario scenario = scenario("""
            nodeGroups:
            - {name: snug, size: 0, maxSize: 9, price: 0.5}
            - {name: cheap, size: 0, maxSize: 9, price: 0.6, allocatable: {cpu: "16", memory: 64Gi}}\
            """, web(2, "4"));
        ExpanderFactory cheapest = ExpanderFactory.least(
                "cheapest", option -> option.nodeCount() * option.group().price());
        Result result = scenario.with(cheapest, AutoscalerSettings.of(Map.of("expander", "cheapest")))
                .play();
        assertThat(result.bills())
                .extracting(Result.Bill::nodeGroup, Result.Bill::nodes)
                .containsExactly(tuple("snug", 0), tuple("cheap", 1));
        assertThat(scenario.with(AutoscalerSettings.defaults())
                        .play()
                        .bills()
                        .get(0)
                        .nodes())
                .isEqualTo(2);
    }

    @Test
    void aUsersAutoscalerAddsAndRemovesNodes() {
        Scenario scenario = scenario("""
            nodeGroups: [{name: pool, size: 0, maxSize: 9}]
            steps:
            - {at: 5m, expect: {nodes: {ready: true}, count: 3}}
            - {at: 5m, scale: {target: deployment/web, replicas: 1}}\
            """, web(3, "4"));
        Actor nodePerPod = context -> context.view(Kind.POD).onChange((before, after) -> {
            Cloud cloud = context.service(Cloud.class);
            if (isRefused(after) && !isRefused(before)) {
                cloud.request("pool", 1);
            } else if (after == null && before != null && before.isBound()) {
                cloud.delete(before.nodeName());
            }
        });
        Result result = scenario.withActor("node-per-pod", nodePerPod).play();
        assertThat(result.failures()).isEmpty();
        assertThat(result.simulation().nodes()).hasSize(1);
        assertThat(ready(result, "web")).isEqualTo(1);
    }

    private static boolean isRefused(@Nullable Pod pod) {
        Condition scheduled = pod == null ? null : pod.status().conditions().get(Condition.POD_SCHEDULED);
        return scheduled != null && !scheduled.isTrue();
    }

    @Test
    void theManualShowsTheCodeThatIsTested() throws IOException {
        Path root = Path.of(Files.isDirectory(Path.of("docs")) ? "" : "..");
        String source = Files.readString(root.resolve(
                "sim-scenarios/src/test/java/" + getClass().getName().replace('.', '/') + ".java"));
        String section = Files.readString(root.resolve("docs/plugins.md"))
                .split("\n## The cluster autoscaler\n", -1)[1]
                .split("\n## ", -1)[0];
        assertThat(Pattern.compile("(?s)```java\n(.*?)```").matcher(section).results())
                .hasSize(2)
                .allMatch(block ->
                        source.replaceAll("\\s", "").contains(block.group(1).replaceAll("\\s", "")));
    }
}
