package io.towtank.plugins.controllers.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Simulation;
import io.towtank.core.actor.Extension;
import io.towtank.core.api.Deletion;
import io.towtank.core.journal.Event;
import io.towtank.core.kubelet.Machines;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Small manifests, each a document of its own, and short ways to look at a simulation. */
final class Samples {
    static final String CONTAINERS =
            "containers: [{name: c, image: i, resources: {requests: {cpu: 100m, memory: 100Mi}}}]";

    private Samples() {}

    static String object(String apiVersion, String kind, String metadata, String body) {
        return "---\n{apiVersion: " + apiVersion + ", kind: " + kind + ", metadata: {" + metadata + "}, " + body
                + "}\n";
    }

    /** Nodes named after their zone: a-1, a-2 and so on. */
    static String nodes(String zone, int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(i -> object(
                        "v1",
                        "Node",
                        "name: " + zone + "-" + i + ", labels: {topology.kubernetes.io/zone: " + zone + "}",
                        "status: {capacity: {cpu: 16, memory: 64Gi, pods: 110}}"))
                .collect(Collectors.joining());
    }

    static String pod(String metadata, String spec) {
        return object("v1", "Pod", metadata, "spec: {" + CONTAINERS + ", " + spec + "}");
    }

    static String deployment(String name, int replicas) {
        String labels = "{app: " + name + "}";
        return object(
                "apps/v1",
                "Deployment",
                "name: " + name,
                "spec: {replicas: " + replicas + ", selector: {matchLabels: " + labels
                        + "}, template: {metadata: {labels: " + labels + "}, spec: {" + CONTAINERS + "}}}");
    }

    static String budget(String app, String rule) {
        return object(
                "policy/v1",
                "PodDisruptionBudget",
                "name: " + app,
                "spec: {selector: {matchLabels: {app: " + app + "}}, " + rule + "}");
    }

    static String service(String app) {
        return object(
                "v1",
                "Service",
                "name: " + app,
                "spec: {selector: {app: " + app + "}, ports: [{port: 80, targetPort: 8080}]}");
    }

    static String autoscaler(String app, String spec) {
        return object(
                "autoscaling/v2",
                "HorizontalPodAutoscaler",
                "name: " + app,
                "spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: " + app + "}, " + spec + "}");
    }

    static Simulation settled(String yaml, Extension... extensions) {
        Simulation sim = Simulation.builder().add(yaml).with(extensions).build();
        settle(sim);
        return sim;
    }

    static void settle(Simulation sim) {
        assertThat(sim.runUntilSettled()).as("settled").isTrue();
    }

    static <T extends ApiObject> T get(Simulation sim, Kind<T> kind, String name) {
        return Objects.requireNonNull(sim.server().get(kind.key(name)), name);
    }

    static List<Pod> pods(Simulation sim) {
        return sim.server().list(Kind.POD);
    }

    static void delete(Simulation sim, Kind<?> kind, String name) {
        sim.server().delete(kind.key(name), Deletion.DEFAULT);
    }

    static Machines machines(Simulation sim) {
        return sim.service(Machines.class);
    }

    static List<String> messages(Simulation sim, String reason) {
        return sim.events().stream()
                .filter(event -> event.reason().equals(reason))
                .map(Event::message)
                .toList();
    }
}
