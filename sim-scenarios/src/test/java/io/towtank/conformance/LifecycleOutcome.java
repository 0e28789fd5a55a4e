package io.towtank.conformance;

import static io.towtank.conformance.KubeletOutcome.condition;
import static io.towtank.conformance.KubeletOutcome.is;
import static io.towtank.conformance.KubeletOutcome.name;
import static io.towtank.conformance.KubeletOutcome.pick;
import static io.towtank.conformance.KubeletOutcome.withoutUid;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** The last states of pods and nodes, and the times of their events, in the form of the lifecycle recordings. */
final class LifecycleOutcome {
    private static final Instant ZERO = Instant.parse("2025-01-01T00:00:00Z");
    private static final String EVERY_TIME = "Started|Killing";
    private static final String FIRST_TIME = "Scheduled|Unhealthy|BackOff|Failed|FailedMount|Pulling|Pulled"
            + "|ErrImageNeverPull|NodeAffinity|TaintToleration|OutOf.*|SandboxChanged|Rebooted|ResizeCompleted|Evicted"
            + "|EvictionThresholdMet|NodeHas(No)?DiskPressure";
    /** What follows these words comes from the container runtime, from a clock or from the kubelet's own files. */
    private static final String MASKED =
            "(?s)(probe failed|(?:Successfully pulled|Failed to pull) image \"[^\"]*\"|boot id|resize completed).*|(available: |was using )\\w+";

    private LifecycleOutcome() {}

    static JsonNode of(JsonNode result) {
        ObjectNode outcome = JsonNodeFactory.instance.objectNode();
        ObjectNode pods = outcome.putObject("pods");
        ObjectNode removed = outcome.putObject("removed");
        ObjectNode times = outcome.putObject("times");
        ObjectNode nodes = outcome.putObject("nodes");
        ObjectNode resources = outcome.putObject("resources");
        for (JsonNode object : result.get("objects")) {
            if (is("Pod", object)) {
                pods.set(name(object.get("metadata")), pod(object));
                resources.set(name(object.get("metadata")), resources(object));
                addReadiness(object, times);
            } else if (is("Node", object)) {
                ObjectNode pressure = condition(object, "DiskPressure");
                nodes.set(
                        name(object.get("metadata")),
                        KubeletOutcome.node(object)
                                .set(
                                        "diskPressure",
                                        pressure.path("status").asText().equals("True") ? pressure : null));
            }
        }
        for (JsonNode removal : result.get("removed")) {
            String name = name(removal.at("/object/metadata"));
            removed.set(name, pod(removal.get("object")));
            times.putArray("Removal " + name).add(removal.get("at"));
        }
        for (JsonNode event : result.get("events")) {
            String reason = event.get("reason").asText();
            String key = reason + " " + name(event) + " " + event.get("type").asText() + " (" + masked(event) + ")";
            if (reason.equals("Evicted")) {
                // The removal of its containers races with its last status.
                pods.withObjectProperty(name(event)).remove("containers");
            }
            if (reason.matches(EVERY_TIME) || (reason.matches(FIRST_TIME) && !times.has(key))) {
                times.withArrayProperty(key).add(event.get("at"));
            }
        }
        return outcome;
    }

    private static String masked(JsonNode holder) {
        return withoutUid(holder).replaceAll(MASKED, "$1$2...");
    }

    private static ObjectNode withMasks(ObjectNode holder) {
        return holder.has("message") ? holder.put("message", masked(holder)) : holder;
    }

    private static ObjectNode resources(JsonNode pod) {
        ObjectNode containers = JsonNodeFactory.instance.objectNode();
        for (String statuses : List.of("initContainerStatuses", "containerStatuses")) {
            for (JsonNode status : pod.get("status").path(statuses)) {
                ObjectNode sizes = containers.putObject(status.get("name").asText());
                sizes.set("wanted", amounts(specOf(pod, status).path("resources")));
                sizes.set("applied", amounts(status.path("resources")));
                sizes.set("allocated", amounts(status.path("allocatedResources")));
            }
        }
        return containers;
    }

    private static JsonNode amounts(JsonNode listed) {
        ObjectNode amounts = JsonNodeFactory.instance.objectNode();
        listed.forEachEntry((name, value) -> amounts.set(
                name, value.isObject() ? amounts(value) : amounts.numberNode(KubeletOutcome.amount(value))));
        return amounts;
    }

    /** Only where a probe decides it: without one, a quick restart may or may not show. */
    private static void addReadiness(JsonNode pod, ObjectNode times) {
        if (pod.at("/status/phase").asText().equals("Running")
                && specs(pod).anyMatch(spec -> spec.has("readinessProbe") || spec.has("startupProbe"))) {
            for (JsonNode condition : pod.at("/status/conditions")) {
                if (condition.get("type").asText().equals("Ready")) {
                    Instant changed =
                            Instant.parse(condition.get("lastTransitionTime").asText());
                    times.putArray("Ready " + name(pod.get("metadata")) + " last changed")
                            .add(Duration.between(ZERO, changed).toSeconds());
                }
            }
        }
    }

    private static ObjectNode pod(JsonNode pod) {
        ObjectNode state = withMasks(pick(pod.get("status"), "phase", "reason", "message"))
                .put("terminating", pod.get("metadata").has("deletionTimestamp"));
        state.set("node", pod.at("/spec/nodeName"));
        boolean finished = state.get("phase").asText().matches("Succeeded|Failed");
        ObjectNode conditions = state.putObject("conditions");
        for (String type :
                List.of("Initialized", "Ready", "PodResizePending", "PodResizeInProgress", "DisruptionTarget")) {
            ObjectNode shown = withMasks(condition(pod, type));
            if (!shown.isEmpty()) {
                // Why a finished pod is not Ready depends on the order of its last writes.
                conditions.set(type, finished && type.matches("Initialized|Ready") ? shown.get("status") : shown);
            }
        }
        ObjectNode containers = state.putObject("containers");
        for (JsonNode status : pod.at("/status/initContainerStatuses")) {
            // A reboot makes the kubelet forget some restarts of init containers.
            containers.set(
                    status.get("name").asText(),
                    container(pod, status).remove(List.of("restartCount", "lastExitCode")));
        }
        for (JsonNode status : pod.at("/status/containerStatuses")) {
            containers.set(status.get("name").asText(), container(pod, status));
        }
        return state;
    }

    private static ObjectNode container(JsonNode pod, JsonNode status) {
        ObjectNode summary = KubeletOutcome.container(status).setAll(pick(status, "ready"));
        if (summary.path("reason").asText().matches("ErrImagePull|ImagePullBackOff")) {
            summary.put("reason", "ErrImagePull or ImagePullBackOff").remove("message");
        }
        if (status.get("state").has("running")) {
            summary.set("lastExitCode", status.at("/lastState/terminated/exitCode"));
        }
        if (specOf(pod, status).has("startupProbe")) {
            summary.set("started", status.get("started"));
        }
        return summary;
    }

    private static JsonNode specOf(JsonNode pod, JsonNode status) {
        return specs(pod)
                .filter(spec -> spec.get("name").equals(status.get("name")))
                .findFirst()
                .orElseThrow();
    }

    private static Stream<JsonNode> specs(JsonNode pod) {
        return Stream.concat(
                pod.at("/spec/initContainers").valueStream(),
                pod.at("/spec/containers").valueStream());
    }
}
