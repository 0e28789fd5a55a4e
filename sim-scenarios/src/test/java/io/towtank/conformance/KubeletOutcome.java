package io.towtank.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.towtank.core.model.Quantity;
import java.util.List;

/** The part of a result that the kubelet decides, in the form of its recordings. */
final class KubeletOutcome {
    private static final String RECORDED_REASONS =
            "Scheduled|Started|Killing|BackOff|DeadlineExceeded|Preempting|Evicted"
                    + "|EvictionThresholdMet|OutOf.*|NodeAffinity|NodePorts|TaintToleration|UnexpectedAdmissionError|NodeHas.*Memory";

    private KubeletOutcome() {}

    static JsonNode of(JsonNode result) {
        ObjectNode outcome = JsonNodeFactory.instance.objectNode();
        ObjectNode pods = outcome.putObject("pods");
        ObjectNode nodes = outcome.putObject("nodes");
        ObjectNode removed = outcome.putObject("removed");
        ObjectNode events = outcome.putObject("events");
        for (JsonNode object : result.get("objects")) {
            if (is("Pod", object)) {
                pods.set(name(object.get("metadata")), pod(object));
            } else if (is("Node", object)) {
                nodes.set(name(object.get("metadata")), node(object));
            }
        }
        for (JsonNode removal : result.get("removed")) {
            ObjectNode last = pod(removal.get("object"));
            // A mirror pod's last status lags behind its static pod, so only the time of its removal counts.
            last.retain(last.has("mirror") ? List.of() : List.of("phase", "reason", "containers"));
            removed.set(name(removal.at("/object/metadata")), last.set("at", removal.get("at")));
        }
        for (JsonNode event : result.get("events")) {
            String key = event.get("reason").asText() + " " + name(event);
            if (event.get("reason").asText().matches(RECORDED_REASONS) && !events.has(key)) {
                events.set(key, pick(event, "at", "type").put("message", withoutUid(event)));
            }
        }
        return outcome;
    }

    private static ObjectNode pod(JsonNode pod) {
        ObjectNode state = pick(pod.get("status"), "phase", "reason", "message", "qosClass")
                .put("ready", condition(pod, "Ready").path("status").asText().equals("True"))
                .put("terminating", pod.get("metadata").has("deletionTimestamp"));
        state.set("node", pod.at("/spec/nodeName"));
        state.set("disruptionTarget", condition(pod, "DisruptionTarget"));
        ObjectNode containers = state.putObject("containers");
        for (JsonNode container : pod.at("/status/containerStatuses")) {
            containers.set(container.get("name").asText(), container(container));
        }
        JsonNode marks = pod.at("/metadata/annotations");
        if (marks.has("kubernetes.io/config.mirror")) {
            ObjectNode mirror = state.putObject("mirror")
                    .put("source", marks.path("kubernetes.io/config.source").asText())
                    .put("hasSeen", marks.has("kubernetes.io/config.seen"))
                    .put(
                            "hashIsMirror",
                            marks.get("kubernetes.io/config.mirror").equals(marks.get("kubernetes.io/config.hash")));
            ArrayNode owners = mirror.putArray("owners");
            for (JsonNode owner : pod.at("/metadata/ownerReferences")) {
                owners.addArray().add(owner.get("kind")).add(owner.get("name")).add(owner.get("controller"));
            }
            mirror.set("labels", pod.get("metadata").has("labels") ? pod.at("/metadata/labels") : mirror.objectNode());
            mirror.set("tolerations", pod.at("/spec/tolerations"));
        }
        return state;
    }

    static ObjectNode container(JsonNode container) {
        String kind = container.get("state").fieldNames().next();
        JsonNode detail = container.get("state").get(kind);
        ObjectNode summary =
                pick(detail, "reason", "exitCode").put("state", kind).setAll(pick(container, "restartCount"));
        if (kind.equals("waiting")) {
            summary.put("message", withoutUid(detail))
                    .set("lastExitCode", container.at("/lastState/terminated/exitCode"));
        }
        return summary;
    }

    static ObjectNode node(JsonNode node) {
        ObjectNode state = JsonNodeFactory.instance.objectNode();
        ObjectNode amounts = state.putObject("allocatable");
        pick(node.at("/status/allocatable"), "cpu", "memory", "ephemeral-storage", "pods")
                .forEachEntry((name, amount) -> amounts.put(name, amount(amount)));
        JsonNode pressure = condition(node, "MemoryPressure");
        if (pressure.path("status").asText().equals("True")) {
            state.set("memoryPressure", pressure);
        }
        node.at("/spec/taints")
                .valueStream()
                .map(taint ->
                        taint.get("key").asText() + ":" + taint.get("effect").asText())
                .sorted()
                .forEach(state.putArray("taints")::add);
        return state;
    }

    static double amount(JsonNode quantity) {
        return (double) Quantity.parse(quantity.asText()).millis() / 1000;
    }

    static ObjectNode condition(JsonNode object, String type) {
        JsonNode found = object.at("/status/conditions")
                .valueStream()
                .filter(condition -> condition.get("type").asText().equals(type))
                .findFirst()
                .orElseGet(JsonNodeFactory.instance::objectNode);
        return pick(found, "status", "reason", "message");
    }

    static ObjectNode pick(JsonNode object, String... fields) {
        return ((ObjectNode) object.deepCopy()).retain(fields);
    }

    static boolean is(String kind, JsonNode object) {
        return object.get("kind").asText().equals(kind);
    }

    static String name(JsonNode named) {
        String namespace = named.path("namespace").asText("");
        return (namespace.isEmpty() ? "" : namespace + "/") + named.get("name").asText();
    }

    /** Messages name a pod as {@code name_namespace(uid)}. */
    static String withoutUid(JsonNode holder) {
        return holder.path("message").asText().replaceAll("(_[\\w-]+)\\([^)]*\\)", "$1(UID)");
    }
}
