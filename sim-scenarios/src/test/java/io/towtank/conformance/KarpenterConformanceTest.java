package io.towtank.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.towtank.core.model.Quantity;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Compares the claims, nodes, pods and events of a run with what the real Karpenter settled on. */
class KarpenterConformanceTest {
    private static final String POOL = "karpenter.sh/nodepool";
    private static final String TYPE = "node.kubernetes.io/instance-type";
    private static final int BATCH_SECONDS = 2;
    private static final int WAVE_SECONDS = 8;

    @TestFactory
    Stream<DynamicTest> settlesAsTheRealOneDid() {
        // A recording leaves out the keys that hang on a random choice.
        return Recordings.replay(
                "karpenter",
                (expect, result) -> assertThat(expect.properties())
                        .isNotEmpty()
                        .allSatisfy(wanted -> check(wanted.getKey(), wanted.getValue(), result)));
    }

    private static void check(String key, JsonNode wanted, JsonNode result) {
        switch (key) {
            case "firstRemoval" ->
                assertThat(removalTimes(result).get(0))
                        .isBetween(wanted.get(0).asDouble(), wanted.get(1).asDouble());
            case "Unconsolidatable" ->
                assertThat(events(result, "Node", key)
                                .map(event -> event.path("message").asText()))
                        .containsAll(wanted.valueStream().map(JsonNode::asText).toList());
            case "FailedScheduling" ->
                wanted.valueStream().map(each -> each.asText().split(": ", 2)).forEach(cause -> {
                    assertThat(pending(result)).containsKey(cause[0]);
                    assertThat(events(result, "Pod", key))
                            .anyMatch(event -> workload(event.path("name")).equals(cause[0])
                                    && event.path("message").asText().contains(cause[1]));
                });
            default ->
                assertThat((Object) new ObjectMapper().valueToTree(outcome(key, result)))
                        .as(key)
                        .isEqualTo(wanted);
        }
    }

    private static Object outcome(String key, JsonNode result) {
        Stream<JsonNode> nodes = pooled(result, "Node").filter(KarpenterConformanceTest::isReady);
        return switch (key) {
            case "firstClaims" -> tally(firstClaims(result), KarpenterConformanceTest::describe);
            case "nodes" -> tally(nodes, KarpenterConformanceTest::shape);
            case "zones" -> tally(nodes, node -> label(node, "topology.kubernetes.io/zone"));
            case "draining" ->
                (int) nodes.filter(node -> node.path("metadata").has("deletionTimestamp"))
                        .count();
            case "removed" -> tally(removals(result), removal -> shape(removal.path("object")));
            case "largestWave" -> largestWave(removalTimes(result));
            case "pending" -> pending(result);
            case "evicted" ->
                tally(
                        events(result, "Pod", "Evicted"),
                        event -> workload(event.path("name"))
                                + event.path("message").asText().replace("Evicted pod:", ""));
            default -> throw new IllegalArgumentException("unknown key " + key);
        };
    }

    private static Map<String, Integer> pending(JsonNode result) {
        return tally(
                result.path("objects")
                        .valueStream()
                        .filter(each -> KubeletOutcome.is("Pod", each)
                                && !each.path("spec").has("nodeName")),
                pod -> workload(pod.at("/metadata/name")));
    }

    private static Map<String, Integer> tally(Stream<JsonNode> items, Function<JsonNode, String> text) {
        return items.collect(Collectors.toMap(text, item -> 1, Integer::sum));
    }

    private static Stream<JsonNode> firstClaims(JsonNode result) {
        Function<JsonNode, Long> created = claim ->
                Instant.parse(claim.at("/metadata/creationTimestamp").asText()).getEpochSecond();
        long first = pooled(result, "NodeClaim").mapToLong(created::apply).min().orElse(0);
        return pooled(result, "NodeClaim").filter(claim -> created.apply(claim) <= first + BATCH_SECONDS);
    }

    private static String describe(JsonNode claim) {
        JsonNode requests = claim.at("/spec/resources/requests");
        int types = claim.at("/spec/requirements")
                .valueStream()
                .filter(each -> each.path("key").asText().equals(TYPE))
                .mapToInt(each -> each.path("values").size())
                .sum();
        return shape(claim) + " cpu="
                + Quantity.parse(requests.path("cpu").asText("0")).millis() + "m pods="
                + requests.path("pods").asText() + " types=" + types;
    }

    private static int largestWave(List<Double> times) {
        int largest = 0;
        int size = 0;
        for (int i = 0; i < times.size(); i++) {
            size = i == 0 || times.get(i) - times.get(i - 1) <= WAVE_SECONDS ? size + 1 : 1;
            largest = Math.max(largest, size);
        }
        return largest;
    }

    private static List<Double> removalTimes(JsonNode result) {
        return removals(result)
                .map(removal -> removal.path("at").asDouble())
                .sorted()
                .toList();
    }

    private static Stream<JsonNode> removals(JsonNode result) {
        return result.path("removed").valueStream().filter(removal -> isPooled(removal.path("object"), "Node"));
    }

    private static Stream<JsonNode> pooled(JsonNode result, String kind) {
        return result.path("objects").valueStream().filter(object -> isPooled(object, kind));
    }

    private static boolean isPooled(JsonNode object, String kind) {
        return object.path("kind").asText().equals(kind) && !label(object, POOL).isEmpty();
    }

    private static boolean isReady(JsonNode node) {
        return node.at("/status/conditions")
                .valueStream()
                .anyMatch(each -> each.path("type").asText().equals("Ready")
                        && each.path("status").asText().equals("True"));
    }

    private static Stream<JsonNode> events(JsonNode result, String kind, String reason) {
        return result.path("events")
                .valueStream()
                .filter(event -> event.path("source").asText().equals("karpenter")
                        && KubeletOutcome.is(kind, event)
                        && event.path("reason").asText().equals(reason));
    }

    private static String shape(JsonNode object) {
        return label(object, POOL) + " " + label(object, TYPE) + " " + label(object, "karpenter.sh/capacity-type");
    }

    private static String label(JsonNode object, String key) {
        return object.at("/metadata/labels").path(key).asText();
    }

    private static String workload(JsonNode podName) {
        return podName.asText().split("-", -1)[0];
    }
}
