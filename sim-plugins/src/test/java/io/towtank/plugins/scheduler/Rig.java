package io.towtank.plugins.scheduler;

import io.towtank.core.Simulation;
import io.towtank.core.SimulationBuilder;
import io.towtank.core.api.Deletion;
import io.towtank.core.engine.Timing;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.core.scheduler.Decision;
import io.towtank.core.scheduler.DecisionListener;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A cluster with only a scheduler in it, and all the decisions that this made. */
final class Rig {
    final List<Decision> decisions = new ArrayList<>();
    final Simulation sim;

    Rig(String... documents) {
        this(builder -> builder, documents);
    }

    Rig(UnaryOperator<SimulationBuilder> tune, String... documents) {
        sim = tune.apply(builder(documents).with((DecisionListener) decisions::add))
                .build();
        sim.runFor(Duration.ZERO);
    }

    static SimulationBuilder builder(String... documents) {
        return Simulation.builder()
                .components("scheduler")
                .timing(Timing.instant())
                .add(String.join("\n---\n", documents));
    }

    static String node(String name, int cpu) {
        return node(name, cpu, "", "");
    }

    static String node(String name, int cpu, String labels, String spec) {
        return "{apiVersion: v1, kind: Node, metadata: {name: " + name + ", labels: {kubernetes.io/hostname: " + name
                + ", " + labels + "}}, spec: {" + spec + "}, status: {allocatable: {cpu: '" + cpu
                + "', memory: 64Gi, pods: '110'}}}";
    }

    static String nodes(int count, int cpu) {
        return IntStream.range(0, count).mapToObj(i -> node("n" + i, cpu)).collect(Collectors.joining("\n---\n"));
    }

    static String pod(String name, int cpu, String spec) {
        return pod(name, "", cpu, spec);
    }

    static String pod(String name, String labels, int cpu, String spec) {
        return "{apiVersion: v1, kind: Pod, metadata: {name: " + name + ", labels: {" + labels
                + "}}, spec: {containers: [{name: c, image: i, resources: {requests: {cpu: '" + cpu + "'}}}], " + spec
                + "}}";
    }

    /** The classes p1 to p9, with those values. */
    static String priorities() {
        return IntStream.range(1, 10)
                .mapToObj(i -> "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: p" + i
                        + "}, value: " + i + "}")
                .collect(Collectors.joining("\n---\n"));
    }

    static String configuration(String fields) {
        return "{apiVersion: kubescheduler.config.k8s.io/v1, kind: KubeSchedulerConfiguration, " + fields + "}";
    }

    void apply(String... documents) {
        sim.apply(String.join("\n---\n", documents));
        run(0);
    }

    void delete(String pod, long graceSeconds) {
        sim.server().delete(key(pod), Deletion.DEFAULT.withGraceSeconds(graceSeconds));
        run(0);
    }

    void run(long millis) {
        sim.runFor(Duration.ofMillis(millis));
    }

    static Key<Pod> key(String pod) {
        return Kind.POD.key("default", pod);
    }

    Pod get(String pod) {
        return Objects.requireNonNull(sim.server().get(key(pod)), pod);
    }

    String nodeOf(String pod) {
        return get(pod).nodeName();
    }

    List<Decision> about(String pod) {
        return decisions.stream()
                .filter(decision -> decision.pod().name().equals(pod))
                .toList();
    }

    Decision last(String pod) {
        return about(pod).get(about(pod).size() - 1);
    }

    /** When the pod was tried, in milliseconds since time 0. */
    List<Long> attempts(String pod) {
        return about(pod).stream()
                .map(decision -> (decision.time() - sim.world().startTime()) / Times.MILLISECOND)
                .toList();
    }

    List<String> order() {
        return decisions.stream().map(decision -> decision.pod().name()).toList();
    }
}
