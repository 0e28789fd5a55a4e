package io.towtank.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** What becomes of pods and their claims, against the real kube-scheduler and resource-claim controller. */
class DevicesConformanceTest {
    @TestFactory
    Stream<DynamicTest> allocatesAsTheRealScheduler() {
        return Recordings.replay("devices", (expect, result) -> {
            Outcome outcome = new Outcome(result);
            String node = expect.get("first").isNull() ? "" : firstPlacement(expect.get("first"), result);
            assertThat(expect.get("outcomes").has(node))
                    .as("a real run chose %s", node)
                    .isTrue();
            Map<String, List<String>> real = new TreeMap<>();
            expect.get("outcomes").path(node).forEachEntry((subject, states) -> real.put(subject, texts(states)));

            assertThat(outcome.states()).isEqualTo(real);
            for (JsonNode claim : outcome.claims) {
                if (!claim.at("/status/allocation").isEmpty()) {
                    assertReach(expect.get("offers").path(outcome.nameOf(claim)), claim, outcome);
                    expect.get("constraints").path(outcome.nameOf(claim)).forEach(rule -> assertMatch(rule, claim));
                }
            }
            assertThat(outcome.claims.stream()
                            .flatMap(claim -> grants(claim).valueStream())
                            .filter(grant -> !grant.path("adminAccess").asBoolean())
                            .map(DevicesConformanceTest::device))
                    .doesNotHaveDuplicates();
        });
    }

    /** The claim's devices fit its requests, and it admits just the nodes that reach them all. */
    private static void assertReach(JsonNode offers, JsonNode claim, Outcome outcome) {
        Set<String> reach = outcome.nodes.stream().map(outcome::nameOf).collect(Collectors.toSet());
        for (JsonNode grant : grants(claim)) {
            List<String> offering = offers.path(grant.get("request").asText())
                    .propertyStream()
                    .filter(offer -> texts(offer.getValue()).contains(device(grant)))
                    .map(Map.Entry::getKey)
                    .toList();
            assertThat(offering).as("the nodes that offer %s", device(grant)).isNotEmpty();
            reach.retainAll(offering);
        }
        JsonNode selector = claim.at("/status/allocation/nodeSelector");
        assertThat(outcome.nodes.stream().filter(node -> admits(selector, node)).map(outcome::nameOf))
                .containsExactlyInAnyOrderElementsOf(reach);
        List<String> users = claim.at("/status/reservedFor").findValuesAsText("name");
        assertThat(outcome.pods)
                .filteredOn(pod -> users.contains(pod.at("/metadata/name").asText()))
                .map(pod -> pod.at("/spec/nodeName").asText())
                .isSubsetOf(reach);
    }

    private static boolean admits(JsonNode selector, JsonNode node) {
        JsonNode fields = JsonNodeFactory.instance.objectNode().set("metadata.name", node.at("/metadata/name"));
        return selector.isEmpty()
                || selector.get("nodeSelectorTerms")
                        .valueStream()
                        .anyMatch(term -> hold(term.path("matchExpressions"), node.at("/metadata/labels"))
                                && hold(term.path("matchFields"), fields));
    }

    private static boolean hold(JsonNode requirements, JsonNode values) {
        return requirements.valueStream().allMatch(rule -> {
            JsonNode value = values.path(rule.get("key").asText());
            boolean found = rule.path("values").isEmpty()
                    ? !value.isMissingNode()
                    : texts(rule.get("values")).contains(value.textValue());
            return found == rule.get("operator").asText().matches("In|Exists");
        });
    }

    /** The devices that a constraint covers have one value of its attribute. */
    private static void assertMatch(JsonNode constraint, JsonNode claim) {
        List<String> requests = texts(constraint.path("requests"));
        assertThat(grants(claim)
                        .valueStream()
                        .filter(grant -> {
                            String request = grant.get("request").asText();
                            return requests.isEmpty()
                                    || requests.contains(request)
                                    || requests.contains(request.split("/", 2)[0]);
                        })
                        .map(grant -> constraint.get("values").path(device(grant)))
                        .distinct())
                .hasSizeLessThan(2)
                .allMatch(value -> !value.isMissingNode() && !value.isNull());
    }

    private static String device(JsonNode grant) {
        return Stream.of("driver", "pool", "device")
                .map(part -> grant.get(part).asText())
                .collect(Collectors.joining("/"));
    }

    private static String firstPlacement(JsonNode first, JsonNode result) {
        JsonNode decision = result.get("decisions")
                .valueStream()
                .filter(each -> each.get("pod").equals(first.get("pod"))
                        && each.path("node").isTextual())
                .findFirst()
                .orElseThrow();
        String node = decision.get("node").asText();
        Set<String> feasible = new TreeSet<>(List.of(node));
        decision.path("scores").fieldNames().forEachRemaining(feasible::add);
        assertThat(feasible).containsExactlyElementsOf(texts(first.get("feasible")));
        return node;
    }

    private static JsonNode grants(JsonNode claim) {
        return claim.at("/status/allocation/devices/results");
    }

    private static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }

    /** The pods and claims in the recordings' words. A Deployment's pod is {@code web-*}, and its claim {@code POD.ENTRY}. */
    private static final class Outcome {
        final List<JsonNode> nodes;
        final List<JsonNode> pods;
        final List<JsonNode> claims;
        private final Map<String, String> aliases = new HashMap<>();

        Outcome(JsonNode result) {
            nodes = ofKind(result, "Node");
            pods = ofKind(result, "Pod");
            claims = ofKind(result, "ResourceClaim");
            pods.stream()
                    .filter(pod -> pod.get("metadata").has("generateName"))
                    .forEach(pod -> aliases.put(
                            pod.at("/metadata/name").asText(),
                            pod.at("/metadata/labels/app").asText() + "-*"));
            for (JsonNode claim : claims) {
                JsonNode entry = claim.at("/metadata/annotations").path("resource.kubernetes.io/pod-claim-name");
                if (entry.isTextual()) {
                    aliases.put(
                            claim.at("/metadata/name").asText(),
                            stable(claim.at("/metadata/ownerReferences/0/name").asText()) + "." + entry.asText());
                }
            }
        }

        private static List<JsonNode> ofKind(JsonNode result, String kind) {
            return result.get("objects")
                    .valueStream()
                    .filter(object -> object.get("kind").asText().equals(kind))
                    .toList();
        }

        private String stable(String name) {
            return aliases.getOrDefault(name, name);
        }

        String nameOf(JsonNode object) {
            return stable(object.at("/metadata/name").asText());
        }

        Map<String, List<String>> states() {
            Map<String, List<String>> states = new TreeMap<>();
            pods.forEach(pod -> states.computeIfAbsent("pod " + nameOf(pod), first -> new ArrayList<>())
                    .add(podState(pod)));
            claims.forEach(claim -> states.computeIfAbsent("claim " + nameOf(claim), first -> new ArrayList<>())
                    .add(claimState(claim)));
            states.values().forEach(Collections::sort);
            return states;
        }

        private String podState(JsonNode pod) {
            String state = pod.at("/status/conditions")
                    .valueStream()
                    .filter(condition -> condition.get("type").asText().equals("PodScheduled"))
                    .map(condition -> condition.path("reason").asText() + ": "
                            + condition.path("message").asText())
                    .findFirst()
                    .orElse("not tried");
            if (pod.get("spec").has("nodeName")) {
                state = pod.at("/status/phase").asText().matches("Succeeded|Failed") ? "finished" : "placed";
            }
            for (JsonNode claim : claims) {
                state = state.replace("/" + claim.at("/metadata/name").asText(), "/" + nameOf(claim));
            }
            return state
                    + terminating(pod)
                    + pod.at("/status/resourceClaimStatuses").findValuesAsText("name").stream()
                            .sorted()
                            .map(name -> " | claim made for " + name)
                            .collect(Collectors.joining());
        }

        private String claimState(JsonNode claim) {
            Map<String, Integer> counts = new TreeMap<>();
            grants(claim)
                    .forEach(grant -> counts.merge(
                            grant.get("request").asText() + (grant.has("adminAccess") ? " as admin" : ""),
                            1,
                            Integer::sum));
            List<String> words = new ArrayList<>(counts.isEmpty() ? List.of("unallocated") : List.of());
            counts.forEach((request, count) -> words.add(count + " for " + request));
            claim.at("/status/reservedFor").findValuesAsText("name").stream()
                    .map(this::stable)
                    .sorted()
                    .forEach(user -> words.add("reserved for " + user));
            words.addAll(texts(claim.at("/metadata/finalizers")));
            return String.join(" | ", words) + terminating(claim);
        }

        private static String terminating(JsonNode object) {
            return object.get("metadata").has("deletionTimestamp") ? " | terminating" : "";
        }
    }
}
