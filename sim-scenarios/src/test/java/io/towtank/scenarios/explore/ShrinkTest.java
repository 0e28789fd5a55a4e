package io.towtank.scenarios.explore;

import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.document;
import static io.towtank.scenarios.Samples.pod;
import static io.towtank.scenarios.Samples.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.towtank.core.journal.Event;
import io.towtank.core.model.Pod;
import io.towtank.scenarios.ManifestChange;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Samples;
import io.towtank.scenarios.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShrinkTest {
    private static Shrunk shrink(Scenario scenario, Sweep sweep) {
        return sweep.shrink(scenario, sweep.explore(scenario).failures().get(0).seed());
    }

    /** Six objects that have nothing to do with the race. */
    private static String padding(int i) {
        String tolerant = WEB.replace("web", "shop" + i)
                .replace(
                        "containers:", "nodeSelector: {far: away}\n      tolerations: [{key: far}]\n      containers:");
        return tolerant
                + document(pod("tool" + i, "far" + i))
                + document(pod("extra" + i, ""))
                + """
                ---
                {apiVersion: v1, kind: ConfigMap, metadata: {name: settings#}}
                ---
                {apiVersion: v1, kind: Service, metadata: {name: shop#}, spec: {selector: {app: shop#}, ports: [{port: 80}]}}
                ---
                apiVersion: v1
                kind: Node
                metadata: {name: far#, labels: {far: away}}
                spec: {taints: [{key: far, effect: NoSchedule}]}
                status: {capacity: {cpu: "4", memory: 8Gi, pods: "20"}}
                """.replace("#", "" + i);
    }

    @Test
    void cutsAPaddedRaceDownToOneNodeAndFourPods() {
        Scenario padded = Races.with(
                Races.REPORTED,
                IntStream.range(0, 5).mapToObj(ShrinkTest::padding).collect(Collectors.joining()));

        Shrunk shrunk = shrink(padded, Sweep.of(1, 20));

        Result replayed = Scenario.parse(shrunk.yaml()).play();
        assertThat(shrunk.before())
                .extracting(Shrunk.Size::objects, Shrunk.Size::steps)
                .containsExactly(36, 6);
        assertThat(shrunk.after())
                .extracting(Shrunk.Size::objects, Shrunk.Size::steps)
                .containsExactly(4, 1);
        assertThat(shrunk.isComplete()).isTrue();
        assertThat(replayed.failures()).singleElement().asString().contains("reason OutOfpods");
        assertThat(replayed.simulation().nodes()).hasSize(1);
        assertThat(Samples.pods(replayed)).filteredOn(pod -> !pod.isMirror()).hasSize(4);
        assertThat(replayed.simulation().events()).extracting(Event::reason).contains("Preempting");
    }

    @Test
    void aHuntedFileReplaysByItselfAndIsTheSameForAnyThreads() {
        Scenario hunted = Races.RARE.withHunting();
        Sweep sweep = Sweep.of(1, 40);

        Shrunk shrunk = shrink(hunted, sweep.withThreads(1));

        assertThat(shrunk.yaml())
                .contains("hunt: true")
                .isEqualTo(shrink(hunted, sweep.withThreads(5)).yaml());
        assertThat(Scenario.parse(shrunk.yaml()).play().passed()).isFalse();
    }

    /** Without any node the pod would wait too, but for another reason. */
    @Test
    void cutsReplicasNodesAndWaitsButKeepsTheCause() {
        Scenario crowded = Scenario.parse(text("""
            timing: {preset: instant}
            nodeGroups: [{name: pool, size: 3, allocatable: {cpu: "1", memory: 8Gi}}]
            steps:
              - {at: 5m, restart: {target: deployment/web}}
              - {at: 1h..2h, scale: {target: deployment/web, replicas: 40}}
            invariants: [no-rejections, max-pending=1m]""", WEB));

        Shrunk shrunk = shrink(crowded, Sweep.of(1, 3));

        Result replayed = shrunk.scenario().play();
        assertThat(replayed.verdicts()).hasSize(1);
        assertThat(replayed.simulation().nodes()).hasSize(1);
        assertThat(Samples.pods(replayed)).extracting(Pod::isBound).containsExactlyInAnyOrder(true, true, false);
        assertThat(shrunk.failure().at()).isLessThan(Duration.ofMinutes(2));
    }

    /** Without the Deployment, or with fewer replicas, there would be too few Ready pods too. */
    @Test
    void doesNotShrinkAnOutageIntoAnEmptyCluster() {
        Scenario outage = Samples.onPool("""
            steps:
              - {at: 1h, failNode: pool-1}
              - {at: 1h2m, expect: {pods: {selector: app=web, ready: true}, count: 3}}""", WEB);

        Shrunk shrunk = shrink(outage, Sweep.of(1, 3));

        assertThat(shrunk.yaml()).contains("failNode", "replicas: 3");
        assertThat(shrunk.failure().found()).isEqualTo("2");
        assertThat(shrunk.failure().at()).isBetween(Duration.ofMinutes(2), Duration.ofMinutes(3));
    }

    @Test
    void theFileFindsItsTablesFromAnywhere(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("nodes.csv"), "name\nsmall\n");
        Path file = Files.writeString(folder.resolve("crowd.yaml"), text("""
            nodes: [{csv: nodes.csv, name: "${name}", allocatable: {cpu: "1", memory: 1Gi}}]
            arrivals: [{name: job, every: 1s, count: 20, requests: {cpu: "1"}}]
            invariants: [max-pending=1m]"""));

        Result replayed = Scenario.parse(
                        shrink(Scenario.load(file), Sweep.of(1, 2)).yaml())
                .play();

        assertThat(Samples.pods(replayed)).extracting(Pod::isBound).containsExactly(true, false);
    }

    @Test
    void refusesASeedThatPasses() {
        assertThatIllegalArgumentException().isThrownBy(() -> Sweep.of(1, 2).shrink(Races.cured(Races.REPORTED), 1));
    }

    @Test
    void eachTableIsFoundBesideTheLayerThatNamesIt(@TempDir Path folder) throws IOException {
        Path base = Files.createDirectory(folder.resolve("base"));
        Files.writeString(base.resolve("nodes.csv"), "name\nsmall\n");
        Files.writeString(base.resolve("queue.csv"), "t,length\n0,50\n");
        Files.writeString(base.resolve("cluster.yaml"), text("""
            nodes: [{csv: nodes.csv, name: "${name}", allocatable: {cpu: "2", memory: 8Gi}}]
            signals: {queue.length: {csv: queue.csv, at: "${t}s", value: "${length}"}}"""));
        Path file = Files.writeString(
                folder.resolve("crowd.yaml"),
                text("include: [base]\ninvariants: [max-pending=1m]", WEB, document("""
                    {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {maxReplicas: 9,
                      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web},
                      metrics: [{type: External, external: {metric: {name: queue.length},
                        target: {type: AverageValue, averageValue: 10}}}]}}""")));
        Scenario scenario = Scenario.parse(text("timing: {preset: instant}")).with(file);

        String yaml = shrink(scenario, Sweep.of(1, 2)).yaml();

        assertThat(yaml).contains(base.resolve("queue.csv").toString());
        assertThat(Samples.pods(Scenario.parse(yaml).play()))
                .extracting(Pod::nodeName)
                .containsExactlyInAnyOrder("small", "small", "small", "small", "");
    }

    @Test
    void aChangeThatIsAppliedAtRestShrinksToo() {
        Scenario changed = Samples.onPool("invariants: [max-pending=1m]")
                .withChange(ManifestChange.parse(
                        WEB.replace("replicas: 3", "replicas: 30") + document(pod("bystander", ""))));

        Shrunk shrunk = shrink(changed, Sweep.of(1, 2));

        assertThat(shrunk.yaml()).contains("rollOut", "replicas: 9").doesNotContain("bystander");
    }
}
