package io.towtank.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** A pending pod's first attempt, against that of the real kube-scheduler. */
class SchedulerConformanceTest {
    @TestFactory
    Stream<DynamicTest> decidesAsTheRealScheduler() {
        return Recordings.replay("scheduler", (expect, result) -> {
            JsonNode decision = elements(result.get("decisions")).stream()
                    .filter(each -> each.get("pod").equals(expect.get("pod")))
                    .findFirst()
                    .orElseThrow();
            if (expect.get("outcome").asText().equals("scheduled")) {
                assertPlacement(expect, decision, result);
            } else {
                assertThat(decision.path("node").textValue()).isNull();
                assertThat(decision.path("message").textValue())
                        .isEqualTo(expect.get("message").asText());
                assertThat(decision.path("rejected").findValuesAsText("plugin"))
                        .isSubsetOf(texts(expect.get("plugins")));
            }
            assertThat(decision.path("nominated").textValue())
                    .isEqualTo(expect.path("nominated").textValue());
            assertThat(texts(decision.path("victims")))
                    .containsExactlyInAnyOrderElementsOf(texts(expect.path("victims")));
        });
    }

    private static void assertPlacement(JsonNode expect, JsonNode decision, JsonNode result) {
        String node = decision.path("node").textValue();
        assertThat(node).isIn(texts(expect.get("best")));
        List<String> feasible = texts(expect.get("feasible"));
        assertThat(decision.path("scores").isEmpty() ? List.of(node) : keys(decision.get("scores")))
                .containsExactlyInAnyOrderElementsOf(feasible);
        assertThat(keys(decision.path("rejected"))).noneMatch(feasible::contains);
        // The real scheduler left a pod unbound while it waited for a volume.
        if (expect.get("bound").asBoolean()) {
            assertThat(elements(result.get("objects")))
                    .filteredOn(object -> KubeletOutcome.is("Pod", object)
                            && KubeletOutcome.name(object.get("metadata"))
                                    .equals(expect.get("pod").asText()))
                    .map(pod -> pod.at("/spec/nodeName").asText())
                    .containsExactly(node);
        }
        assertThat(decision.path("scores").properties())
                .containsExactlyInAnyOrderElementsOf(expect.path("scores").properties());
        if (expect.has("rejected")) {
            assertThat(keys(decision.path("rejected")))
                    .containsExactlyInAnyOrderElementsOf(texts(expect.get("rejected")));
        }
    }

    private static List<String> keys(JsonNode object) {
        return object.propertyStream().map(Map.Entry::getKey).toList();
    }

    private static List<JsonNode> elements(JsonNode array) {
        return array.valueStream().toList();
    }

    private static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }
}
