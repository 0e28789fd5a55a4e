package io.towtank.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Compares the nodes, waiting pods and events of a run with what the real cluster-autoscaler settled on. */
class AutoscalerConformanceTest {
    private static final String TRIGGERED = "pod triggered scale-up: [";
    private static final String NOT_TRIGGERED = "pod didn't trigger scale-up: ";

    @TestFactory
    Stream<DynamicTest> settlesAsTheRealOneDid() {
        // A recording leaves out the keys that hang on a random choice.
        return Recordings.replay("autoscaler", (expect, result) -> {
            JsonNode outcome = new ObjectMapper().valueToTree(outcome(result));
            assertThat(expect.properties())
                    .isNotEmpty()
                    .allSatisfy(wanted -> assertThat((Object) outcome.get(wanted.getKey()))
                            .as(wanted.getKey())
                            .isEqualTo(wanted.getValue()));
        });
    }

    private static Map<String, Object> outcome(JsonNode result) {
        Map<String, Integer> nodes = new TreeMap<>();
        Map<String, Integer> pending = new TreeMap<>();
        for (JsonNode object : result.path("objects")) {
            String kind = object.path("kind").asText();
            JsonNode group = object.at("/metadata/labels").path("towtank/node-group");
            if (kind.equals("Node") && group.isTextual() && isReady(object)) {
                nodes.merge(group.asText(), 1, Integer::sum);
            } else if (kind.equals("Pod") && !object.path("spec").has("nodeName")) {
                pending.merge(workload(object.at("/metadata/name")), 1, Integer::sum);
            }
        }
        Set<String> removed = new TreeSet<>();
        for (JsonNode removal : result.path("removed")) {
            if (removal.at("/object/kind").asText().equals("Node")) {
                removed.add(removal.at("/object/metadata/name").asText());
            }
        }
        return Map.of(
                "nodes",
                nodes,
                "removed",
                removed,
                "pending",
                pending,
                "TriggeredScaleUp",
                messages(result, "TriggeredScaleUp"),
                "NotTriggerScaleUp",
                messages(result, "NotTriggerScaleUp"));
    }

    private static boolean isReady(JsonNode node) {
        return node.at("/status/conditions")
                .valueStream()
                .anyMatch(each -> each.path("type").asText().equals("Ready")
                        && each.path("status").asText().equals("True"));
    }

    private static String workload(JsonNode podName) {
        return podName.asText().split("-", -1)[0];
    }

    private static Map<String, Set<String>> messages(JsonNode result, String reason) {
        Map<String, Set<String>> found = new TreeMap<>();
        for (JsonNode event : result.path("events")) {
            if (KubeletOutcome.is("Pod", event) && event.path("reason").asText().equals(reason)) {
                found.computeIfAbsent(workload(event.path("name")), name -> new TreeSet<>())
                        .add(canonical(event.path("message").asText()));
            }
        }
        return found;
    }

    /** The recordings sort the groups of a scale-up, and end a reason where the recorded release named the taint. */
    private static String canonical(String message) {
        if (message.startsWith(NOT_TRIGGERED)) {
            return message.replace("untolerated taint(s)", "untolerated taint");
        }
        String[] groups =
                message.substring(TRIGGERED.length(), message.length() - 1).split("(?<=}) ", -1);
        return Arrays.stream(groups).sorted().collect(Collectors.joining(" ", TRIGGERED, "]"));
    }
}
