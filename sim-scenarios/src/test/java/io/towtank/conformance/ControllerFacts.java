package io.towtank.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** A result in the terms in which the controllers were recorded. */
final class ControllerFacts {
    private static final Instant TIME_ZERO = Instant.parse("2025-01-01T00:00:00Z");

    /** Scaling events closer than this many seconds are one wave, within which the order is a race. */
    private static final double WAVE_GAP = 3;

    private static final Map<String, String> STATUS_FIELDS = Map.of(
            "Deployment", "replicas updatedReplicas readyReplicas availableReplicas unavailableReplicas",
            "ReplicaSet", "replicas readyReplicas availableReplicas",
            "StatefulSet", "replicas readyReplicas updatedReplicas",
            "DaemonSet",
                    "desiredNumberScheduled currentNumberScheduled updatedNumberScheduled numberReady"
                            + " numberMisscheduled",
            "Job", "active succeeded failed completedIndexes",
            "PodDisruptionBudget", "expectedPods currentHealthy desiredHealthy disruptionsAllowed",
            "ResourceQuota", "used");
    private static final String COUNTED =
            "SuccessfulCreate|SuccessfulDelete|Completed|BackoffLimitExceeded|DeadlineExceeded"
                    + "|Suspended|Resumed|NodeNotReady|TaintManagerEviction";

    private final JsonNode result;
    private final List<JsonNode> events;
    private final List<JsonNode> removals;
    private final List<JsonNode> pods;
    private final List<JsonNode> allPods;
    private final StableNames names;

    ControllerFacts(JsonNode result, JsonNode ignoredEvents) {
        this.result = result;
        this.events = result.path("events")
                .valueStream()
                .filter(event -> ignoredEvents.valueStream().noneMatch(event.path("reason")::equals))
                .toList();
        this.removals = result.path("removed")
                .valueStream()
                .filter(removal -> text(removal, "/object/kind").equals("Pod"))
                .toList();
        this.pods = objects("Pod");
        this.allPods = new ArrayList<>(pods);
        removals.forEach(removal -> allPods.add(removal.path("object")));
        this.names = new StableNames(objects("ReplicaSet"), allPods);
    }

    JsonNode section(String name) {
        ObjectNode into = JsonNodeFactory.instance.objectNode();
        switch (name) {
            case "pods" -> pods.forEach(pod -> count(into, state(pod)));
            case "removed pods" -> removals.forEach(removal -> count(into, describe(removal.path("object"))));
            case "placement" ->
                pods.stream()
                        .filter(pod -> has(pod, "/spec/nodeName"))
                        .forEach(pod -> count(into, names.of(pod) + " on " + text(pod, "/spec/nodeName")));
            case "statuses" -> result.path("objects").forEach(object -> status(into, object));
            case "nodes" -> objects("Node").forEach(node -> node(into.putObject(text(node, "/metadata/name")), node));
            case "events" -> {
                distinct(COUNTED).forEach(event -> count(into, line(event)));
                distinct("FailedCreate").forEach(event -> into.put(line(event), "at least once"));
            }
            case "scaling order" ->
                scalings()
                        .forEach(event ->
                                into.withArrayProperty(text(event, "/name")).add(names.in(text(event, "/message"))));
            case "scaling waves" -> waves(into);
            case "tolerations" ->
                pods.forEach(pod ->
                        sorted(into.putArray(names.of(pod)), pod.at("/spec/tolerations"), ControllerFacts::toleration));
            case "resources" -> pods.forEach(pod -> resources(into.putArray(names.of(pod)), pod));
            default -> throw new IllegalArgumentException("unknown section " + name);
        }
        return into;
    }

    /** When things happened, in seconds. Nodes go unnamed, as the order among them is chance. */
    Map<String, List<Double>> moments() {
        Map<String, List<Double>> found = new TreeMap<>();
        BiConsumer<String, Double> add = (moment, at) ->
                found.computeIfAbsent(moment, unseen -> new ArrayList<>()).add(at);
        allPods.forEach(
                pod -> add.accept("pod " + names.of(pod) + " created", clock(pod, "/metadata/creationTimestamp")));
        removals.forEach(removal -> add.accept(
                "pod " + names.of(removal.path("object")) + " removed",
                removal.path("at").asDouble()));
        for (JsonNode pod : pods) {
            JsonNode ready = condition(pod, "Ready");
            if (has(pod, "/metadata/deletionTimestamp")) {
                double grace = pod.at("/metadata/deletionGracePeriodSeconds").asDouble();
                add.accept("pod " + names.of(pod) + " terminating", clock(pod, "/metadata/deletionTimestamp") - grace);
            }
            if (text(pod, "/status/phase").equals("Running") && !ready.isMissingNode()) {
                add.accept(
                        "pod " + names.of(pod) + " Ready=" + text(ready, "/status"),
                        clock(ready, "/lastTransitionTime"));
            }
        }
        for (JsonNode node : objects("Node")) {
            if (text(condition(node, "Ready"), "/status").equals("Unknown")) {
                add.accept("node Ready=Unknown", clock(condition(node, "Ready"), "/lastTransitionTime"));
            }
            for (JsonNode taint : node.at("/spec/taints")) {
                if (taint(taint).equals("node.kubernetes.io/unreachable:NoExecute")) {
                    add.accept("node tainted NoExecute", clock(taint, "/timeAdded"));
                }
            }
        }
        for (JsonNode event : distinct(COUNTED)) {
            String kind = text(event, "/kind").toLowerCase(Locale.ROOT);
            String subject = kind.equals("node") ? kind : kind + " " + names.in(text(event, "/name"));
            String cancelled = text(event, "/message").startsWith("Cancelling") ? " cancelled" : "";
            add.accept(
                    subject + " event " + text(event, "/reason") + cancelled,
                    event.path("at").asDouble());
        }
        found.values().forEach(Collections::sort);
        return found;
    }

    private String describe(JsonNode pod) {
        JsonNode disruption = condition(pod, "DisruptionTarget");
        String reason = text(disruption, "/status").equals("True") ? " " + text(disruption, "/reason") : "";
        return names.of(pod) + " " + StableNames.version(pod) + reason;
    }

    private String state(JsonNode pod) {
        return describe(pod) + " " + text(pod, "/status/phase")
                + (text(condition(pod, "Ready"), "/status").equals("True") ? " Ready" : "")
                + (has(pod, "/metadata/deletionTimestamp") ? " Terminating" : "")
                + (has(pod, "/spec/nodeName") ? "" : " unscheduled")
                + ", of " + StableNames.controllerKind(pod);
    }

    private void status(ObjectNode into, JsonNode object) {
        String fields = STATUS_FIELDS.get(text(object, "/kind"));
        if (fields == null) {
            return;
        }
        ObjectNode summary = into.putObject(text(object, "/kind") + " " + names.of(object));
        for (String field : fields.split(" ", -1)) {
            JsonNode value = object.path("status").path(field);
            if (value.isNumber()
                    ? value.asInt() != 0
                    : !value.isEmpty() || !value.asText().isEmpty()) {
                summary.set(field, value);
            }
        }
        object.at("/status/conditions").forEach(each -> summary.put(text(each, "/type"), verdict(each)));
        String revision = text(object, "/metadata/annotations/deployment.kubernetes.io~1revision");
        if (!revision.isEmpty()) {
            summary.put("revision", revision).set("wanted", object.at("/spec/replicas"));
        }
    }

    private static void node(ObjectNode into, JsonNode node) {
        into.put("ready", verdict(condition(node, "Ready")));
        sorted(into.putArray("taints"), node.at("/spec/taints"), ControllerFacts::taint);
    }

    private static void resources(ArrayNode into, JsonNode pod) {
        into.add(text(pod, "/status/qosClass"));
        for (JsonNode container : pod.at("/spec/containers")) {
            ObjectNode sizes = into.addObject();
            container
                    .path("resources")
                    .propertyStream()
                    .filter(side -> !side.getValue().isEmpty())
                    .forEach(side -> sizes.set(side.getKey(), side.getValue()));
        }
    }

    private void waves(ObjectNode into) {
        Map<String, Double> last = new HashMap<>();
        for (JsonNode event : scalings()) {
            ArrayNode waves = into.withArrayProperty(text(event, "/name"));
            double at = event.path("at").asDouble();
            Double before = last.put(text(event, "/name"), at);
            if (before == null || at - before > WAVE_GAP) {
                waves.add(
                        before == null
                                ? waves.objectNode()
                                : waves.get(waves.size() - 1).deepCopy());
            }
            String[] words = names.in(text(event, "/message")).split(" ", -1);
            ((ObjectNode) waves.get(waves.size() - 1)).put(words[4], Integer.parseInt(words[words.length - 1]));
        }
    }

    private List<JsonNode> scalings() {
        return events.stream()
                .filter(event -> text(event, "/reason").equals("ScalingReplicaSet"))
                .toList();
    }

    /** The first of each repeated event whose reason matches. */
    private List<JsonNode> distinct(String reasons) {
        Set<List<JsonNode>> seen = new HashSet<>();
        return events.stream()
                .filter(event -> text(event, "/reason").matches(reasons))
                .filter(event -> seen.add(
                        List.of(event.path("kind"), event.path("name"), event.path("reason"), event.path("message"))))
                .toList();
    }

    private String line(JsonNode event) {
        return text(event, "/kind") + " " + names.in(text(event, "/name")) + " " + text(event, "/type") + " "
                + text(event, "/reason") + ": " + names.in(text(event, "/message"));
    }

    private List<JsonNode> objects(String kind) {
        return result.path("objects")
                .valueStream()
                .filter(object -> text(object, "/kind").equals(kind))
                .toList();
    }

    private static String toleration(JsonNode toleration) {
        String limit =
                has(toleration, "/tolerationSeconds") ? " for " + text(toleration, "/tolerationSeconds") + "s" : "";
        return toleration.path("key").asText("*") + ":"
                + toleration.path("effect").asText("*") + limit;
    }

    private static String taint(JsonNode taint) {
        return text(taint, "/key") + ":" + text(taint, "/effect");
    }

    private static String verdict(JsonNode condition) {
        return condition.path("status").asText("None") + " "
                + condition.path("reason").asText("None");
    }

    private static JsonNode condition(JsonNode object, String type) {
        return object.at("/status/conditions")
                .valueStream()
                .filter(each -> text(each, "/type").equals(type))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    private static void sorted(ArrayNode into, JsonNode list, Function<JsonNode, String> line) {
        list.valueStream().map(line).sorted().forEach(into::add);
    }

    private static void count(ObjectNode into, String key) {
        into.put(key, into.path(key).asInt() + 1);
    }

    private static double clock(JsonNode object, String pointer) {
        return Duration.between(TIME_ZERO, Instant.parse(text(object, pointer))).toMillis() / 1000.0;
    }

    private static boolean has(JsonNode object, String pointer) {
        return !text(object, pointer).isEmpty();
    }

    private static String text(JsonNode object, String pointer) {
        return object.at(pointer).asText();
    }
}
