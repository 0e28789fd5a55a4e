package io.towtank.plugins.scheduler;

import static io.towtank.plugins.scheduler.Rig.key;
import static io.towtank.plugins.scheduler.Rig.node;
import static io.towtank.plugins.scheduler.Rig.nodes;
import static io.towtank.plugins.scheduler.Rig.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Simulation;
import io.towtank.core.api.Deletion;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Pod;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Counts by topology stay right with many domains and after many attempts. Nobody listens, as in most runs. */
class TopologyAtScaleTest {
    private static String term(String key, String app) {
        return "topologyKey: " + key + ", labelSelector: {matchLabels: {app: " + app + "}}";
    }

    private static String awayFrom(String key, String app, int times) {
        return "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: ["
                + ("{" + term(key, app) + "}, ").repeat(times) + "]}}";
    }

    private static String replicas(String name, int count, String labels, String spec) {
        return IntStream.range(0, count)
                .mapToObj(i -> pod(name + i, labels, 0, spec))
                .collect(Collectors.joining("\n---\n"));
    }

    private static Simulation settled(String... documents) {
        Simulation sim = Rig.builder(documents).build();
        sim.runUntilSettled();
        return sim;
    }

    @Test
    void onePodGoesToEachOfManyNodes() {
        Simulation sim = settled(nodes(40, 1), replicas("p", 41, "app: web", awayFrom(Labels.HOSTNAME, "web", 1)));

        assertThat(sim.server().list(Kind.POD))
                .filteredOn(Pod::isBound)
                .map(Pod::nodeName)
                .hasSize(40)
                .doesNotHaveDuplicates();
    }

    @Test
    void aDomainMayRunAheadByTheWholeSkew() {
        String roomy = node("roomy", 100, "zone: a", "");
        String others = IntStream.range(0, 40)
                .mapToObj(i -> node("n" + i, 1, "zone: b", ""))
                .collect(Collectors.joining("\n---\n"));
        String spread = "topologySpreadConstraints: [{maxSkew: 2, whenUnsatisfiable: DoNotSchedule, "
                + term("zone", "web") + "}]";
        Simulation sim = settled(
                roomy,
                others,
                pod("a", "app: web", 1, spread),
                pod("b", "app: web", 1, spread),
                pod("c", "app: web", 1, spread));

        assertThat(sim.server().list(Kind.POD))
                .map(pod -> pod.nodeName().equals("roomy"))
                .containsExactly(true, true, false);
    }

    @Test
    void termsStillHoldOnANewNodeAfterTensOfThousandsHaveBeenCounted() {
        Simulation sim = settled(
                node("old", 0, "zone: a, rack: a", ""),
                pod("shy", 0, "nodeName: old, " + awayFrom("rack", "db", 1)),
                pod("waits", 1, awayFrom("zone", "web", 200)));
        // The pod that waits is tried every five and a half minutes.
        sim.runFor(Duration.ofHours(10));
        sim.apply(String.join(
                "\n---\n",
                node("new", 1, "zone: b, rack: b", ""),
                pod("web", "app: web", 0, "nodeName: new, " + awayFrom("rack", "db", 1)),
                pod("db", "app: db", 0, "")));
        sim.runUntilSettled();

        assertThat(sim.server().list(Kind.POD))
                .filteredOn(pod -> !pod.isBound())
                .map(Pod::name)
                .containsOnly("waits", "db");

        sim.server().delete(key("web"), Deletion.DEFAULT.withGraceSeconds(0));
        sim.runUntilSettled();
        assertThat(sim.server().list(Kind.POD))
                .filteredOn(pod -> pod.nodeName().equals("new"))
                .map(Pod::name)
                .containsOnly("waits", "db");
    }
}
