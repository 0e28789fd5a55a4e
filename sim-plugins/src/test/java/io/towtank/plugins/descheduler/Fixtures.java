package io.towtank.plugins.descheduler;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Simulation;
import io.towtank.core.SimulationBuilder;
import io.towtank.core.journal.Event;
import io.towtank.core.model.Times;
import java.time.Instant;
import java.util.List;

/** Small clusters and policies, as YAML. */
final class Fixtures {
    private Fixtures() {}

    /** A policy with these fields beside its {@code apiVersion} and {@code kind}. */
    static String policy(String fields) {
        return "---\n{apiVersion: descheduler/v1alpha2, kind: DeschedulerPolicy, " + fields + "}\n";
    }

    static String profile(String point, String plugin, String args) {
        return "{name: main, pluginConfig: [{name: %s, args: {%s}}], plugins: {%s: {enabled: [%s]}}}"
                .formatted(plugin, args, point, plugin);
    }

    static String strategy(String point, String plugin, String args) {
        return policy("profiles: [" + profile(point, plugin, args) + "]");
    }

    static String node(String name, String spec) {
        return """
            ---
            {apiVersion: v1, kind: Node, metadata: {name: %s, labels: {kubernetes.io/hostname: %s}}, spec: {%s},
             status: {allocatable: {cpu: "4", memory: 10Gi, pods: "110"}}}
            """.formatted(name, name, spec);
    }

    /** A pod of the ReplicaSet {@code web}, which has run since an hour before the default time 0. */
    static String pod(String name, String node, String memory) {
        return """
            ---
            {apiVersion: v1, kind: Pod,
             metadata: {name: %s, labels: {app: web}, creationTimestamp: "2024-12-31T23:00:00Z",
               ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: web, controller: true}]},
             spec: {nodeName: %s, containers: [{name: web, image: web, resources: {requests: {memory: %s}}}]},
             status: {phase: Running, startTime: "2024-12-31T23:00:00Z", conditions: [{type: Ready, status: "True"}]}}
            """.formatted(name, node, memory);
    }

    /** The nodes {@code a} and {@code b}, and that many pods on {@code a}. */
    static String cluster(int pods) {
        StringBuilder yaml = new StringBuilder(node("a", "") + node("b", ""));
        for (int i = 1; i <= pods; i++) {
            yaml.append(pod("web-" + i, "a", "1Gi"));
        }
        return yaml.toString();
    }

    /** Builds a simulation that runs only the descheduler. */
    static SimulationBuilder alone(String yaml) {
        return Simulation.builder()
                .components()
                .startTime(Instant.parse("2025-01-01T00:00:00Z"))
                .add(yaml);
    }

    static Simulation settled(SimulationBuilder builder) {
        Simulation simulation = builder.build();
        assertThat(simulation.runUntilSettled()).isTrue();
        return simulation;
    }

    static List<Event> evictions(Simulation simulation) {
        return simulation.events().stream()
                .filter(event -> event.source().equals("sigs.k8s.io.descheduler") && !event.warning())
                .toList();
    }

    static List<String> evicted(Simulation simulation) {
        return evictions(simulation).stream().map(event -> event.about().name()).toList();
    }

    /** In whole seconds since time 0. */
    static List<Long> evictionTimes(Simulation simulation) {
        return evictions(simulation).stream()
                .map(event -> (event.time() - simulation.world().startTime()) / Times.SECOND)
                .toList();
    }
}
