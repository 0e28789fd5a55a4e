package io.towtank.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Replays recordings of the real kube-controller-manager: what came to be, and when. */
class ControllersConformanceTest {
    /** What is stamped up to this many seconds before a moment still counts as following from it. */
    private static final double SIMULTANEOUS = 5;

    @TestFactory
    Stream<DynamicTest> recordings() {
        return Recordings.replay("controllers", ControllersConformanceTest::compare);
    }

    private static void compare(JsonNode expect, JsonNode result) {
        ControllerFacts facts = new ControllerFacts(result, expect.path("ignoredEvents"));
        assertThat(expect.path("facts")).isNotEmpty();
        for (Map.Entry<String, JsonNode> section : expect.path("facts").properties()) {
            assertThat(facts.section(section.getKey())).as(section.getKey()).isEqualTo(section.getValue());
        }
        Map<String, List<Double>> moments = facts.moments();
        for (JsonNode check : expect.path("times")) {
            String of = check.path("of").asText();
            List<Double> origins = check.hasNonNull("since")
                    ? moments.getOrDefault(check.path("since").asText(), List.of())
                    : List.of(0.0);
            List<Double> times = moments.getOrDefault(of, List.of()).stream()
                    .filter(at -> !origins.isEmpty() && at > origins.get(0) - SIMULTANEOUS)
                    .map(at -> Math.round((at - origins.get(0)) * 100) / 100.0)
                    .toList();
            assertThat(times).as(of).hasSize(check.path("within").size());
            for (int i = 0; i < times.size(); i++) {
                JsonNode window = check.path("within").path(i);
                assertThat(times.get(i))
                        .as(of)
                        .isBetween(window.path(0).asDouble(), window.path(1).asDouble());
            }
        }
    }
}
