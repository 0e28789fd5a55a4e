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

/** The pods' last states and the times of their events, in the form of the lifecycle recordings. */
final class LifecycleOutcome {
    private static final Instant ZERO = Instant.parse("2025-01-01T00:00:00Z");
    private static final String EVERY_TIME = "Started|Killing";
    private static final String FIRST_TIME = "Scheduled|Unhealthy|BackOff|Failed|FailedMount|Pulling|Pulled"
            + "|ErrImageNeverPull|NodeAffinity|TaintToleration|OutOf.*|SandboxChanged|Rebooted|ResizeCompleted|Evicted";
    /** What follows these words comes from the container runtime or from a clock. */
    private static final String MASKED =
            "(probe failed|(?:Successfully pulled|Failed to pull) image \"[^\"]*\"|boot id|resize completed).*";

    private LifecycleOutcome() {}

    static JsonNode of(JsonNode result) {
        ObjectNode outcome = JsonNodeFactory.instance.objectNode();
        ObjectNode pods = outcome.putObject("pods");
        ObjectNode removed = outcome.putObject("removed");
        ObjectNode times = outcome.putObject("times");
        for (JsonNode object : result.get("objects")) {
            if (is("Pod", object)) {
                pods.set(name(object.get("metadata")), pod(object));
                addReadiness(object, times);
            }
        }
        for (JsonNode removal : result.get("removed")) {
            String name = name(removal.at("/object/metadata"));
            removed.set(name, pod(removal.get("object")));
            times.putArray("Removal " + name).add(removal.get("at"));
        }
        for (JsonNode event : result.get("events")) {
            String reason = event.get("reason").asText();
            String key = reason + " " + name(event) + " " + event.get("type").asText() + " ("
                    + withoutUid(event).replaceAll(MASKED, "$1...") + ")";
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
        ObjectNode state = pick(pod.get("status"), "phase", "reason", "message")
                .put("terminating", pod.get("metadata").has("deletionTimestamp"));
        state.set("node", pod.at("/spec/nodeName"));
        boolean finished = state.get("phase").asText().matches("Succeeded|Failed");
        ObjectNode conditions = state.putObject("conditions");
        for (String type : List.of("Initialized", "Ready")) {
            conditions.set(type, finished ? condition(pod, type).get("status") : condition(pod, type));
        }
        for (String type : List.of("PodResizePending", "PodResizeInProgress")) {
            if (!condition(pod, type).isEmpty()) {
                conditions.set(type, condition(pod, type));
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
        if (specs(pod).anyMatch(spec -> spec.get("name").equals(status.get("name")) && spec.has("startupProbe"))) {
            summary.set("started", status.get("started"));
        }
        return summary;
    }

    private static Stream<JsonNode> specs(JsonNode pod) {
        return Stream.concat(
                pod.at("/spec/initContainers").valueStream(),
                pod.at("/spec/containers").valueStream());
    }
}
