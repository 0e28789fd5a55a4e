package io.towtank.scenarios.report;

import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.document;
import static io.towtank.scenarios.Samples.pod;
import static io.towtank.scenarios.Samples.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.Simulation;
import io.towtank.core.journal.Change;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Samples;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.TextOption;
import io.towtank.scenarios.script.Bundle;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class WhyTest {
    private static final String RACE = "max-pods-static-pod-race";

    private static List<String> texts(Why why) {
        return why.lines().stream()
                .map(line -> line.about().name() + ": " + line.text())
                .toList();
    }

    private static List<Pod> podsThat(Result result, Predicate<Pod> wanted) {
        return Samples.pods(result).stream().filter(wanted).toList();
    }

    @Test
    void everyPodThatLosesTheRaceIsToldWhatTheSchedulerHadNotSeen() {
        Scenario race = Scenario.bundled(RACE);
        int losers = 0;
        for (long seed = 1; seed <= 30; seed++) {
            Result result = race.play(seed);
            for (Pod pod : Samples.pods(result)) {
                String told = Why.of(result.simulation(), pod.key()).toText(TextOption.ALL);
                if (pod.status().reason().equals("OutOfpods")) {
                    losers++;
                    assertThat(told)
                            .containsSubsequence(
                                    "the static pod arrived",
                                    "Failed (Preempting), which leaves a gap on node-1",
                                    "saw the gap on node-1 before it saw the mirror pod static-web-node-1",
                                    "bound to node-1",
                                    "Failed (OutOfpods)");
                } else {
                    assertThat(told).doesNotContain("before it saw");
                }
            }
        }
        assertThat(losers).isGreaterThan(20);
    }

    @Test
    void anEvictionBeginsAtThePodThatGrewAndNotAtTheLastArrival() {
        for (String resource : List.of("disk", "memory")) {
            Result result = Scenario.parse(
                            text(
                                    """
                    nodeGroups: [{name: one}]
                    behaviours: [{selector: app=filler, %s: "0s=0,2h=200Gi"}]
                    steps: [{at: 1m, apply: {apiVersion: v1, kind: Pod, metadata: {name: bystander},
                             spec: {containers: [{name: c, image: c, resources: {requests: {memory: 1Gi}}}]}}}]
                    duration: 2h
                    """.formatted(resource),
                                    Samples.document(
                                            "{apiVersion: v1, kind: Pod, metadata: {name: filler, labels: {app: filler}}, spec: {restartPolicy: Never, containers: [{name: c, image: c}]}}")))
                    .play();

            assertThat(Why.of(result.simulation(), "pod/filler").toText(TextOption.ALL))
                    .containsPattern("evicts it|kernel killed")
                    .doesNotContain("bystander");
        }
    }

    @Test
    void aRaceWithAPodThatNamesItsNodeIsFoundToo() {
        Result result = Scenario.parse(text("""
                nodeGroups: [{name: one, capacity: {cpu: "4", memory: 8Gi}, kubelet: {maxPods: 1}}]
                timing: {apiCall: 100ms, watch: 1ms}
                steps: [{at: 1s, apply: %s}, {at: 1050ms, apply: %s}]
                """.formatted(pod("slow", ""), pod("pinned", "one-1"))))
                .play();

        assertThat(Why.of(result.simulation(), "pod/slow").toString())
                .containsPattern("chose one-1 before it saw the pod pinned, which reached the API \\d+ms before the");
    }

    @Test
    void aPendingPodIsToldWhoRefusedWhichNodesAndWhatTheAutoscalerDid() {
        Result result = Scenario.bundled("spread-stuck-on-stockout").play();
        Pod pod = podsThat(result, each -> !each.isBound()).get(0);

        Why why = Why.of(result.simulation(), pod.key());

        assertThat(why.heading()).isEqualTo("pod/" + pod.name() + " is Pending");
        assertThat(why.toString())
                .contains(
                        "NodeResourcesFit refused 1 node (zone-c-1)",
                        "PodTopologySpread refused 2 nodes (zone-a-1, zone-b-1)",
                        "needs a node of the group zone-c, which the cloud refused",
                        "NotTriggerScaleUp");
        assertThat(why.lines()).hasSizeLessThan(10);
    }

    @Test
    void aPodThatNoSchedulerHasTriedSaysSo() {
        Result result = Samples.play("components: [kubelet]", document(pod("p", "")));

        assertThat(Why.of(result.simulation(), "pod/p").heading()).endsWith("Pending, and no scheduler has tried it");
    }

    @Test
    void aCascadeLeadsBackToItsFirstFailureAndALongChainIsFolded() {
        Simulation simulation = Scenario.bundled("two-node-cascade").play().simulation();
        List<Pod> pods = simulation.server().list(Kind.POD);

        Why why = Why.of(simulation, pods.get(pods.size() - 1).key());

        assertThat(texts(why)).first().isEqualTo("step: failNode node/pool-1");
        assertThat(texts(why))
                .filteredOn(line -> line.contains("the node hangs"))
                .hasSizeGreaterThan(2);
        assertThat(why.toString()).hasLineCount(25).contains("more lines");
        assertThat(why.toText(TextOption.ALL)).hasLineCount(why.lines().size() + 1);
        assertThat(texts(Why.of(simulation, "node/pool-1")))
                .contains("pool-1: is unneeded: no pod needs it")
                .noneMatch(line -> line.contains("fits no node"))
                .endsWith("pool-1: removed from the API");
    }

    @Test
    void anEvictionIsNotBlamedOnTheOneBeforeIt() {
        Why why = Why.of(Scenario.bundled("qos-under-pressure").play().simulation(), "pod/burstable");

        assertThat(texts(why))
                .filteredOn(line -> line.contains("vict"))
                .allMatch(line -> line.startsWith("burstable: "))
                .anyMatch(line -> line.contains("The node was low on resource: memory"));
    }

    @Test
    void aNameThatIsUsedAgainMeansItsLastBearer() {
        Result result = Samples.play(
                "steps: [{at: 1m, delete: {target: pod/p}}, {at: 5m, apply: " + pod("p", "pool-2") + "}]",
                document(pod("p", "pool-1")));

        assertThat(texts(Why.of(result.simulation(), "pod/p")))
                .containsExactly("step: apply pod/p", "p: created on pool-2", "p: Running and Ready");
    }

    @Test
    void aChainThatTheJournalHasLostSaysSo() {
        Result result = Scenario.bundled(RACE)
                .withSettings(builder -> builder.journalLimit(20))
                .play();

        Why why = Why.of(result.simulation(), "pod/busybox-4");

        assertThat(why.isCutShort()).isTrue();
        assertThat(why.toString()).contains("--journal-limit", "OutOfpods").doesNotContain("arrived");
        assertThat(Why.of(result.simulation(), "pod/kube-system/kube-proxy").toString())
                .contains("is Running on node-1", "--journal-limit");
        assertThat(Why.of(Scenario.bundled(RACE).play().simulation(), "pod/busybox-4")
                        .isCutShort())
                .isFalse();
    }

    @Test
    void aBrokenInvariantEndsWithTheChainOfWhatBrokeIt() {
        String watched = Bundle.text(RACE)
                .orElseThrow()
                .replace("  steps:", "  invariants: [{pods: {reason: OutOfpods}, count: 0}]\n  steps:");
        Result result = Scenario.parse(watched).play();

        assertThat(Report.of(result).describe(result.failures().get(0)))
                .contains(("why " + Why.of(result.simulation(), "pod/busybox-3")).indent(2));
    }

    @Test
    void aFailedExpectationTellsOfTheUnwellPodAsItWasThen() {
        Result result = Samples.play("""
                steps:
                  - {at: 1m, failNode: pool-1}
                  - {at: 3m, expect: {pods: {selector: app=web, ready: true}, count: 3}}
                  - {at: 4m, recoverNode: pool-1}
                """, WEB);

        Why why = Why.of(result, result.failures().get(0));

        assertThat(why.heading()).endsWith("is Running but not Ready on pool-1");
        assertThat(why.toString())
                .containsSubsequence("failNode", "NotReady", "no longer Ready")
                .doesNotContain("recover");
    }

    @Test
    void aChangeOfAnyObjectIsPutIntoWords() {
        Result result = Samples.play("steps: [{at: 1m, scale: {target: deployment/web, replicas: 0}}]", WEB);
        Change removal = result.simulation().journal().removals().get(0);

        assertThat(Why.of(result.simulation(), removal.about()).toString())
                .containsSubsequence("is gone from", "spec.replicas went from 3 to 0", "Terminating", "removed");
        Why why = Why.of(result.simulation(), "deploy/web");
        assertThat(why.heading()).isEqualTo("deployment/web wants no pods: it is scaled to zero");
        assertThat(why.lines())
                .filteredOn(line -> line.text().equals("spec.replicas went from 3 to 0"))
                .singleElement()
                .satisfies(line -> {
                    assertThat(line.at()).isEqualTo(Duration.ofMinutes(1));
                    assertThat(line.actor()).isEqualTo("scenario");
                    assertThat(result.simulation().journal().entry(line.entry()).about())
                            .isEqualTo(line.about());
                });
        assertThat(Json.parse(why.toJson(), "why").objects("lines")).hasSameSizeAs(why.lines());
    }

    @Test
    void whatTheRunDoesNotKnowIsRefusedWithAHint() {
        Simulation simulation = Scenario.bundled(RACE).play().simulation();

        assertThatThrownBy(() -> Why.of(simulation, "pod/kube-proxy"))
                .isInstanceOf(BadInputException.class)
                .hasMessageEndingWith("has no pod default/kube-proxy; did you mean \"kube-system/kube-proxy\"?");
        assertThatThrownBy(() -> Why.of(simulation, "pdo/x")).hasMessageContaining("unknown kind");
        assertThatThrownBy(() -> Why.of(simulation, "busybox-3")).hasMessageContaining("pod/NAME");
    }
}
