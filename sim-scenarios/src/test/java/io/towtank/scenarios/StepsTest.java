package io.towtank.scenarios;

import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.document;
import static io.towtank.scenarios.Samples.play;
import static io.towtank.scenarios.Samples.pod;
import static io.towtank.scenarios.Samples.pods;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.towtank.core.journal.Change;
import io.towtank.core.journal.Entry;
import io.towtank.core.journal.Journal;
import io.towtank.core.journal.Note;
import io.towtank.core.kubelet.Cloud;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StepsTest {
    private static String budget(int minAvailable) {
        return document(
                "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web}, spec: {minAvailable: "
                        + minAvailable + ", selector: {matchLabels: {app: web}}}}");
    }

    private static void assertHolds(Result result) {
        assertThat(result.verdicts()).isNotEmpty().allMatch(verdict -> verdict.status() == Verdict.Status.HELD);
        assertThat(result.warnings()).isEmpty();
    }

    @Test
    void equalTimesRunInFileOrder() {
        assertHolds(play("""
            steps:
            - {at: 5s, expect: {pods: {name: p}, count: 0}}
            - {at: 0, apply: [%s]}
            - {at: 5s, apply: %s}
            - {at: 5s, expect: {pods: {selector: app=bare}, count: 2}}
            """.formatted(pod("q", ""), pod("p", ""))));
    }

    @Test
    void aMergePatchReplacesListsAndAStrategicOneMergesThem() {
        assertHolds(play("""
            steps:
            - {at: 1s, patch: {target: deploy/web, strategic: {spec: {template: {spec: {containers: [{name: web, image: "web:2"}]}}}}}}
            - {at: 2s, expect: {object: deploy/web, path: "spec.template.spec.containers[0].resources.requests.cpu", equals: 500m}}
            - {at: 3s, patch: {target: deploy/web, merge: {spec: {template: {spec: {containers: [{name: web, image: "web:3"}]}}}}}}
            - {at: 4s, expect: {object: deploy/web, path: "spec.template.spec.containers[0].resources.requests.cpu", equals: null}}
            - {at: 5s, patch: {target: node, selector: topology.kubernetes.io/zone=a, merge: {metadata: {labels: {topology.kubernetes.io/zone: null}}}}}
            - {at: 6s, expect: {nodes: {selector: topology.kubernetes.io/zone}, count: 2}}
            """, WEB));
    }

    @ParameterizedTest
    @ValueSource(strings = {"evict", "delete"})
    void podsAreStoppedOneAfterAnother(String verb) {
        String step = "steps: [{at: 1m, " + verb + ": {target: pod, selector: app=web}}]\n";
        Result result = Scenario.parse(Samples.text(step + Samples.POOL, WEB)).play();

        assertThat(result.simulation().journal().entries())
                .filteredOn(entry -> entry instanceof Change change
                        && change.object().isTerminating()
                        && !change.before().isTerminating())
                .extracting(entry -> entry.time())
                .hasSize(3)
                .doesNotHaveDuplicates();
    }

    @Test
    void aForcedDeletionFreesOnePodsRoomAfterAnother() {
        String step = "steps: [{at: 1m, delete: {target: pod, selector: app=web, gracePeriodSeconds: 0}}]\n";
        Result result = Scenario.parse(Samples.text(step + Samples.POOL, WEB)).play();

        assertThat(result.simulation().journal().removals())
                .extracting(Change::time)
                .hasSize(3)
                .doesNotHaveDuplicates();
    }

    @Test
    void scaleRestartAndDeleteActAsKubectlDoes() {
        assertHolds(play("""
            steps:
            - {at: 1m, scale: {target: deployment/web, replicas: 5}}
            - {at: 2m, expect: {pods: {selector: app=web, ready: true}, count: 5}}
            - {at: 2m, restart: {target: deployment/web}}
            - {at: 3m, expect: {events: {reason: Scheduled}, count: 10}}
            - {at: 3m, expect: {object: deploy/web, path: "spec.template.metadata.annotations[kubectl.kubernetes.io/restartedAt]", equals: "2025-01-01T00:02:00Z"}}
            - {at: 3m, delete: {target: deployment/web}}
            - {at: end, expect: {pods: {selector: app=web}, count: 0}}
            """, WEB));
    }

    @Test
    void aRefusedEvictionIsAWarningWithItsLine() {
        Result result = play("steps:\n- {at: 1m, evict: {target: pod, selector: app=web, pick: 1}}", WEB, budget(3));

        assertThat(pods(result)).hasSize(3).noneMatch(Pod::isTerminating);
        assertThat(result.warnings())
                .singleElement()
                .asString()
                .startsWith("scenario:5:")
                .contains("disruption budget");
    }

    @Test
    void aDrainRetriesUntilTheBudgetAllows() {
        Result result = play("""
            behaviours: [{selector: app=web, readyAfter: 20s}]
            steps:
            - {at: 1m, drain: {selector: "topology.kubernetes.io/zone in (a,b)"}}
            - {at: 1m, expect: {nodes: {unschedulable: true}, count: 2}}
            - {at: end, expect: {pods: {node: pool-3, ready: true}, count: 3}}
            invariants: [{from: 1m, pods: {selector: app=web, ready: true}, count: {min: 2}}]
            """, WEB, budget(2));

        assertHolds(result);
        assertThat(result.endedAt()).isGreaterThanOrEqualTo(Duration.ofSeconds(100));
    }

    @Test
    void aBlockedDrainSettlesAndSaysWhatHoldsIt() {
        Result result = play("steps: [{at: 1m, drain: pool-1}]", WEB, budget(3));

        assertThat(result.endedAt()).isLessThan(Duration.ofMinutes(5));
        assertThat(result.warnings()).singleElement().asString().contains("did not finish with node pool-1", "budget");
    }

    @Test
    void aDrainLeavesDaemonAndMirrorPods() {
        String daemons = WEB.replace("Deployment", "DaemonSet").replace("  replicas: 3\n", "");
        Result result = play("""
            steps:
            - {at: 1s, addStaticPod: {node: pool-1, pod: %s}}
            - {at: 1m, drain: {node: pool-1, force: true}}
            """.formatted(pod("s", "")), daemons, document(pod("p", "pool-1")));

        assertThat(pods(result))
                .hasSize(4)
                .extracting(Pod::name)
                .contains("s-pool-1")
                .doesNotContain("p");
        assertThat(result.warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        false | false | 2 | (default/p) unless force is true, and pods with an emptyDir (default/p) unless
        true  | false | 2 | it refuses pods with an emptyDir (default/p) unless deleteEmptyDirData is true
        false | true  | 2 | it refuses pods without a controller (default/p) unless force is true
        true  | true  | 0 |
        """)
    void aDrainPassesOverANodeThatKubectlWouldRefuse(boolean force, boolean data, int left, String refusal) {
        Result result = play(
                """
            steps:
            - {at: 1m, drain: {selector: "topology.kubernetes.io/zone in (a,b)", force: %s, deleteEmptyDirData: %s}}
            - {at: end, expect: {nodes: {unschedulable: true}, count: 2}}
            - {at: end, expect: {pods: {node: pool-1}, count: %d}}
            - {at: end, expect: {pods: {node: pool-2}, count: 0}}
            """.formatted(force, data, left),
                WEB,
                document(pod("p", "pool-1").replace("containers:", "volumes: [{name: v, emptyDir: {}}], containers:")));

        assertThat(result.failures()).isEmpty();
        assertThat(result.warnings())
                .hasSize(refusal == null ? 0 : 1)
                .allSatisfy(warning -> assertThat(warning).contains("node pool-1 stays cordoned", refusal));
    }

    @Test
    void aFinishedPodDoesNotStopADrain() {
        assertHolds(
                play("""
            behaviours: [{runFor: 1s}]
            steps:
            - {at: 1m, drain: pool-1}
            - {at: end, expect: {pods: {}, count: 0}}
            """, document(pod("p", "pool-1").replace("containers:", "restartPolicy: Never, containers:"))));
    }

    @Test
    void nodesFailRecoverAndReportProblems() {
        assertHolds(play("""
            steps:
            - {at: 1s, addStaticPod: {selector: towtank/node-group=pool, pod: %s}}
            - {at: 1m, expect: {pods: {selector: app=bare, ready: true}, count: 3}}
            - {at: 1m, removeStaticPod: {node: pool-3, name: s}}
            - {at: 1m, failNode: pool-1}
            - {at: 3m, expect: {nodes: {name: pool-1, ready: false}, count: 1}}
            - {at: 3m, recoverNode: pool-1}
            - {at: 3m, setCondition: {node: pool-2, type: KernelDeadlock, status: True, reason: Hung}}
            - {at: end, expect: {object: node/pool-2, path: "status.conditions[type=KernelDeadlock].status", equals: True}}
            - {at: end, expect: {pods: {selector: app=bare, ready: true}, count: 2}}
            """.formatted(pod("s", ""))));
    }

    @Test
    void aStockoutRefusesRequestsForAWhileAndGroupsAreBilled() {
        Play play = Scenario.parse(Samples.text("""
            duration: 2h
            nodeGroups: [{name: spot, size: 2, maxSize: 5, price: 0.5}]
            steps: [{at: 0s, stockout: {nodeGroup: spot, for: 20m}}]
            """)).start(1);
        Cloud cloud = play.simulation().service(Cloud.class);

        play.simulation().runFor(Duration.ofMinutes(1));
        assertThat(cloud.request("spot", 1)).isEqualTo(Cloud.Answer.OUT_OF_STOCK);
        play.simulation().runFor(Duration.ofMinutes(59));
        assertThat(cloud.request("spot", 1)).isEqualTo(Cloud.Answer.ACCEPTED);
        assertThat(play.finish().bills())
                .extracting(Result.Bill::nodeGroup, Result.Bill::nodes, Result.Bill::nodeHours, Result.Bill::cost)
                .containsExactly(tuple("spot", 3, 5.0, 2.5));
    }

    @Test
    void theSeedDrawsTimesAndPicksNodes() {
        Scenario scenario =
                Samples.onPool("duration: 5m\nsteps: [{at: 1m..5m, failNode: {selector: kubernetes.io/os, pick: 1}}]");
        List<Result> results =
                LongStream.rangeClosed(1, 20).mapToObj(scenario::play).toList();

        assertThat(results.stream()
                        .map(result -> result.steps().get(0).message())
                        .distinct())
                .containsExactlyInAnyOrder("failNode node/pool-1", "failNode node/pool-2", "failNode node/pool-3");
        assertThat(results.stream()
                        .map(result -> Duration.ofNanos(result.steps().get(0).time()
                                - result.simulation().world().startTime())))
                .doesNotHaveDuplicates()
                .allSatisfy(time -> assertThat(time).isBetween(Duration.ofMinutes(1), Duration.ofMinutes(5)));
    }

    @Test
    void whenActsOnceAndIsTheCauseOfWhatFollows() {
        Result result = play("""
            steps:
            - {at: 1m, apply: %s}
            - {when: {pods: {name: p, ready: true}, count: 1}, apply: %s}
            """.formatted(pod("p", ""), pod("q", "")));
        Journal journal = result.simulation().journal();
        Entry link = journal.entry(
                result.simulation().server().get(Kind.POD.key("q")).meta().version());
        while (link.cause() != 0) {
            link = journal.entry(link.cause());
        }

        assertThat(result.steps()).extracting(Note::message).containsExactly("apply pod/p", "apply pod/q");
        assertThat(link).isEqualTo(result.steps().get(0));
    }

    @Test
    void stepsThatDoNothingEarnWarnings() {
        Result result = play("""
            duration: 1m
            steps:
            - {at: 1s, delete: {target: pod/p, gracePeriodSeconds: 0}}
            - {at: 2s, delete: {target: pod/p}}
            - {at: 3s, delete: {target: pod, selector: app=none}}
            - {at: 2m, stopComponent: scheduler}
            - {when: {events: {reason: Evicted}, count: 1}, expect: {nodes: {}, count: 0}}
            """, document(pod("p", "")));

        assertThat(result.conclusion()).isEqualTo(Conclusion.INCONCLUSIVE);
        assertThat(result.verdicts()).extracting(Verdict::status).containsExactly(Verdict.Status.NOT_ASKED);
        assertThat(result.warnings())
                .satisfiesExactly(
                        warning -> assertThat(warning).contains(":7:", "pod/p is gone"),
                        warning -> assertThat(warning).contains(":8:", "matched no pod"),
                        warning -> assertThat(warning).contains(":9:", "ended before this step"),
                        warning -> assertThat(warning).contains(":10:", "never came"));
    }
}
