package io.towtank.core.kubelet;

import io.towtank.core.Manifests;
import io.towtank.core.Simulation;
import io.towtank.core.actor.Extension;
import io.towtank.core.api.Deletion;
import io.towtank.core.engine.Timing;
import io.towtank.core.journal.Event;
import io.towtank.core.metrics.Metrics;
import io.towtank.core.model.ContainerState;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import java.time.Duration;
import java.util.List;
import java.util.Objects;

/** A cluster of kubelets alone, without latencies, whose pods name their node. */
final class Rig {
    static final NodeGroup NODE = NodeGroup.named("n").allocatable("2", "4Gi").build();

    final Simulation sim;

    Rig(String yaml, Extension... extensions) {
        sim = Simulation.builder()
                .components("kubelet")
                .timing(Timing.instant())
                .with(extensions)
                .add(yaml)
                .build();
    }

    /** A pod on {@code n-1}, from the insides of its annotations, of its container, and of its spec. */
    static String pod(String name, String annotations, String container, String spec) {
        return "---\n{apiVersion: v1, kind: Pod, metadata: {name: " + name + ", labels: {app: web}, annotations: {"
                + annotations + "}}, spec: {nodeName: n-1, containers: [{name: main, image: app, " + container + "}], "
                + spec + "}}\n";
    }

    static String pod(String name) {
        return pod(name, "", "", "");
    }

    static String requests(String resources) {
        return "resources: {requests: {" + resources + "}}";
    }

    static String config(String fields) {
        return "---\n{apiVersion: kubelet.config.k8s.io/v1beta1, kind: KubeletConfiguration, " + fields + "}\n";
    }

    /** Runs until that many seconds after time 0. */
    Rig until(long seconds) {
        sim.runFor(Duration.ofSeconds(seconds).minus(sim.elapsed()));
        return this;
    }

    Pod get(String name) {
        return Objects.requireNonNull(sim.server().get(Kind.POD.key(name)), name);
    }

    boolean has(String name) {
        return sim.server().get(Kind.POD.key(name)) != null;
    }

    Node node(String name) {
        return Objects.requireNonNull(sim.server().get(Kind.NODE.key(name)), name);
    }

    void setAllocatable(String node, String resource, String amount) {
        sim.server()
                .patch(
                        node(node),
                        old -> old.withStatus(old.status().edit("allocatable", all -> all.with(resource, amount))));
    }

    ContainerState state(String pod) {
        return get(pod).status().containers().get(0).state();
    }

    int restarts(String pod) {
        return get(pod).status().containers().get(0).restartCount();
    }

    void delete(String name) {
        sim.server().delete(Kind.POD.key(name), Deletion.DEFAULT);
    }

    void addStatic(String yaml) {
        machines().addStaticPod("n-1", Manifests.parse(yaml, "static").get(0));
    }

    Machines machines() {
        return sim.service(Machines.class);
    }

    Metrics metrics() {
        return sim.service(Metrics.class).reportingTo(sim.world());
    }

    Usage usage(String pod) {
        return Objects.requireNonNull(metrics().usageOf(get(pod)), pod);
    }

    List<Event> events(String reason) {
        return sim.events().stream()
                .filter(event -> event.reason().equals(reason))
                .toList();
    }

    /** Each such event as its second and the last word of its message. */
    List<String> timeline(String reason) {
        return events(reason).stream()
                .map(event -> second(event.time())
                        + event.message().substring(event.message().lastIndexOf(' ')))
                .toList();
    }

    long second(long time) {
        return (time - sim.world().startTime()) / Times.SECOND;
    }
}
