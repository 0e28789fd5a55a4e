package io.towtank.scenarios.autoscaler;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.journal.Event;
import io.towtank.core.journal.Note;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Samples;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.script.Bundle;
import java.util.List;

/** Builds small autoscaled clusters, and reads what became of them. A node has 4 CPUs unless it says otherwise. */
final class Runs {
    private Runs() {}

    static Scenario scenario(String spec, String... documents) {
        return Scenario.parse(Samples.text("timing: {preset: instant}\n" + spec, documents));
    }

    /** Plays it, and requires that its checks hold. */
    static Result holds(String spec, String... documents) {
        Result result = scenario(spec, documents).play();
        assertThat(result.failures()).isEmpty();
        return result;
    }

    /** A bundled scenario, in whose text each of these pieces is replaced by the one after it. */
    static Scenario variant(String name, String... pairs) {
        String text = Bundle.text(name).orElseThrow();
        for (int i = 0; i < pairs.length; i += 2) {
            assertThat(text).contains(pairs[i]);
            text = text.replace(pairs[i], pairs[i + 1]);
        }
        return Scenario.parse(text);
    }

    static String web(int replicas, String cpu) {
        return workload("web", replicas, cpu, "");
    }

    /** A Deployment, with more fields for its pods' spec, each followed by a comma. */
    static String workload(String name, int replicas, String cpu, String more) {
        return Samples.document(
                "{apiVersion: apps/v1, kind: Deployment, metadata: {name: " + name + "}, spec: {replicas: " + replicas
                        + ", selector: {matchLabels: {app: " + name + "}}, template: {metadata: {labels: {app: " + name
                        + "}}, spec: {" + more
                        + " containers: [{name: c, image: c, resources: {requests: {cpu: \"" + cpu + "\"}}}]}}}}");
    }

    static List<Event> events(Result result, String reason) {
        return result.simulation().events().stream()
                .filter(event -> event.reason().equals(reason))
                .toList();
    }

    static List<String> messages(Result result, String reason) {
        return events(result, reason).stream().map(Event::message).distinct().toList();
    }

    /** When such events came, in whole seconds since time 0. */
    static List<Long> seconds(Result result, String reason) {
        long start = result.simulation().world().startTime();
        return events(result, reason).stream()
                .map(event -> (event.time() - start) / Times.SECOND)
                .distinct()
                .toList();
    }

    static List<String> notes(Result result) {
        return result.simulation().journal().entries().stream()
                .filter(entry -> entry instanceof Note && entry.actor().equals("autoscaler"))
                .map(entry -> ((Note) entry).message())
                .toList();
    }

    static List<Pod> pods(Result result, String app) {
        return result.simulation().server().list(Kind.POD).stream()
                .filter(pod -> app.equals(pod.labels().get("app")))
                .toList();
    }

    static long ready(Result result, String app) {
        return pods(result, app).stream().filter(Pod::isReady).count();
    }
}
