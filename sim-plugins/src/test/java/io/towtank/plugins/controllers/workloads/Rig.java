package io.towtank.plugins.controllers.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Simulation;
import io.towtank.core.actor.Extension;
import io.towtank.core.actor.Latencies;
import io.towtank.core.engine.Range;
import io.towtank.core.engine.Timing;
import io.towtank.core.journal.Event;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** A small cluster in which pods start in two seconds and nothing else takes time, with one workload named {@code w}. */
final class Rig {
    static final String CONTAINERS = "containers: [{name: c, image: 'app:1'}]";
    static final String SELECTOR = "selector: {matchLabels: {app: w}}";

    final Simulation sim;

    Rig(String yaml, Extension... extensions) {
        this(1, yaml, extensions);
    }

    Rig(long seed, String yaml, Extension... extensions) {
        StringBuilder all = new StringBuilder(yaml);
        for (int i = 1; i <= 4; i++) {
            all.append("\n---\n{apiVersion: v1, kind: Node, metadata: {name: n").append(i);
            all.append("}, status: {capacity: {cpu: 8, memory: 32Gi, pods: 1000}}}");
        }
        Timing timing = Timing.instant().with(Latencies.POD_STARTUP, Range.ofMillis(2000, 2000));
        sim = Simulation.builder()
                .seed(seed)
                .timing(timing)
                .add(all.toString())
                .with(extensions)
                .build();
    }

    /** A workload of the group {@code apps}, with further fields of its spec. */
    static String app(String kind, String spec) {
        return app(kind, spec, "");
    }

    static String app(String kind, String spec, String annotations) {
        return "---\n{apiVersion: apps/v1, kind: " + kind + ", metadata: {name: w}, spec: {" + SELECTOR
                + ", template: {metadata: {labels: {app: w}, annotations: {" + annotations + "}}, spec: {" + CONTAINERS
                + "}}, " + spec + "}}\n";
    }

    /** The template of a Job whose pods exit with that code after that time. */
    static String task(String runFor, int exitCode) {
        return "template: {metadata: {annotations: {towtank/run-for: " + runFor + ", towtank/exit-code: '" + exitCode
                + "'}}, spec: {restartPolicy: Never, " + CONTAINERS + "}}";
    }

    Rig settle() {
        assertThat(sim.runUntilSettled()).as("settled").isTrue();
        return this;
    }

    Rig run(long seconds) {
        sim.runFor(Duration.ofSeconds(seconds));
        return this;
    }

    Unstructured get(Kind<Unstructured> kind) {
        return Objects.requireNonNull(sim.server().get(kind.key("w")));
    }

    <T extends ApiObject> List<T> all(Kind<T> kind) {
        return sim.server().list(kind);
    }

    List<String> names(Kind<?> kind) {
        return all(kind).stream().map(ApiObject::name).sorted().toList();
    }

    Rig set(Kind<Unstructured> kind, String field, Object value) {
        sim.server()
                .patch(kind.key("w"), object -> object.withSpec(object.spec().with(field, value)));
        return this;
    }

    Rig setImage(Kind<Unstructured> kind, String image) {
        List<Fields> containers = List.of(Fields.of("name", "c", "image", image));
        return set(
                kind,
                "template",
                get(kind).spec().object("template").edit("spec", spec -> spec.with("containers", containers)));
    }

    /** The images of the pods, in the order of their names. */
    List<String> images() {
        return all(Kind.POD).stream()
                .sorted(Comparator.comparing(Pod::name))
                .map(pod -> pod.specFields().objects("containers").get(0).string("image", ""))
                .toList();
    }

    Rig taint(String node, List<Fields> taints) {
        sim.server()
                .patch(Kind.NODE.key(node), live -> live.withSpec(live.spec().with("taints", taints)));
        return this;
    }

    void fail(Pod pod) {
        sim.server().patch(pod, live -> live.withStatus(live.status().withPhase(Phase.FAILED)));
    }

    List<String> messages(String reason) {
        return events(reason).stream().map(Event::message).toList();
    }

    /** In whole seconds since time 0. */
    List<Long> times(String reason) {
        return events(reason).stream()
                .map(event -> (event.time() - sim.world().startTime()) / Times.SECOND)
                .toList();
    }

    String reason(Kind<Unstructured> kind, String condition) {
        return Objects.requireNonNull(get(kind).conditions().get(condition), condition)
                .reason();
    }

    private List<Event> events(String reason) {
        return sim.events().stream()
                .filter(event -> event.reason().equals(reason))
                .toList();
    }
}
