package io.towtank.scenarios;

import io.towtank.core.Simulation;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Kind;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Autoscalers for the Deployment {@link Samples#WEB}, and ways to read what they did. */
final class ScalingSamples {
    static final String QUEUE =
            "{type: External, external: {metric: {name: q}, target: {type: AverageValue, averageValue: 10}}}";

    private ScalingSamples() {}

    static String hpa(String metric, String more) {
        return Samples.document(
                "{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {"
                        + "scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 12, metrics: ["
                        + metric + "], " + more + "}}");
    }

    static List<String> codes(Result result) {
        return result.gaps().stream().map(ListedGap::code).toList();
    }

    /** Runs on to that time, and returns the Deployment's replicas. */
    static int sizeAt(Simulation sim, String time) {
        sim.runFor(Duration.ofNanos(Durations.parse(time)).minus(sim.elapsed()));
        return Objects.requireNonNull(sim.server().get(Kind.DEPLOYMENT.key("default", "web")))
                .replicas();
    }

    static List<Integer> sizes(Scenario scenario, String... times) {
        Simulation sim = scenario.start(1).simulation();
        return Stream.of(times).map(time -> sizeAt(sim, time)).toList();
    }
}
