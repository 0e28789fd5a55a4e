package io.towtank.scenarios.autoscaler;

import static io.towtank.scenarios.autoscaler.Runs.holds;
import static io.towtank.scenarios.autoscaler.Runs.messages;
import static io.towtank.scenarios.autoscaler.Runs.notes;
import static io.towtank.scenarios.autoscaler.Runs.ready;
import static io.towtank.scenarios.autoscaler.Runs.seconds;
import static io.towtank.scenarios.autoscaler.Runs.web;
import static io.towtank.scenarios.autoscaler.Runs.workload;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.model.Times;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Samples;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScaleDownTest {
    /** The pods start on the one node that may go, since the other is cordoned until they have been placed. */
    private static final String CLUSTER = """
        nodeGroups: [{name: pool, size: 1, maxSize: 5}, {name: fixed, size: 1}]
        steps:
        - {at: 0s, patch: {target: node/fixed-1, merge: {spec: {unschedulable: true}}}}
        - {at: 1s, patch: {target: node/fixed-1, merge: {spec: {unschedulable: false}}}}
        """;

    private static final String TWO_NODES = "autoscaler: {flags: {record-duplicated-events: true}}\n" + CLUSTER;

    private static List<Long> removals(Result result) {
        long start = result.simulation().world().startTime();
        return result.simulation().journal().removals().stream()
                .filter(change -> change.about().kind().name().equals("Node"))
                .map(change -> (change.time() - start) / Times.SECOND)
                .toList();
    }

    private static String budget(String limit) {
        return Samples.document("{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web}, spec: {"
                + limit + ", selector: {matchLabels: {app: web}}}}");
    }

    @Test
    void marksTaintsDrainsAndDeletesInTurn() {
        Result result = holds(TWO_NODES + """
            - {at: 11s, expect: {object: node/pool-1, path: "spec.taints[0].key", equals: DeletionCandidateOfClusterAutoscaler}}
            - {at: 11s, expect: {object: node/pool-1, path: "spec.taints[0].value", equals: "1735689610"}}
            - {at: 609s, expect: {nodes: {unschedulable: true}, count: 0}}
            - {at: 611s, expect: {object: node/pool-1, path: "spec.taints[1].key", equals: ToBeDeletedByClusterAutoscaler}}
            - {at: 611s, expect: {nodes: {unschedulable: true}, count: 1}}\
            """, web(1, "1"));
        assertThat(removals(result)).containsExactly(620L);
        assertThat(messages(result, "ScaleDown"))
                .hasSize(5)
                .anyMatch(text ->
                        text.startsWith("Scale-down: removing node pool-1, utilization: {0.25 0 0 0 cpu 0.25}, pods to"
                                + " reschedule: web-"))
                .endsWith(
                        "deleting pod for node scale down",
                        "nodes removed by cluster autoscaler",
                        "Scale-down: node pool-1 removed with drain");
        assertThat(ready(result, "web")).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"2, 1", "2001m, 0"})
    void aNodeExactlyAtTheThresholdGoes(String cpu, int removed) {
        assertThat(removals(holds(TWO_NODES, web(1, cpu)))).hasSize(removed);
    }

    @Test
    void aPassThatNeedsTheNodeRestartsItsTimer() {
        Result result = holds(TWO_NODES + """
            - {at: 5m, patch: {target: node/pool-1, merge: {metadata: {annotations: {cluster-autoscaler.kubernetes.io/scale-down-disabled: "true"}}}}}
            - {at: 6m, expect: {object: node/pool-1, path: spec.taints, equals: null}}
            - {at: 395s, patch: {target: node/pool-1, merge: {metadata: {annotations: null}}}}\
            """);
        assertThat(removals(result)).containsExactly(1005L);
    }

    @Test
    void aScaleUpDelaysEveryScaleDownUnlessTheDelaysAreLocal() {
        String spec = """
            nodeGroups: [{name: pool, size: 1, maxSize: 1}, {name: big, size: 0, maxSize: 1, allocatable: {cpu: "8", memory: 8Gi}}]
            steps: [{at: 295s, scale: {target: deployment/web, replicas: 1}}]
            autoscaler: {flags: {scale-down-delay-type-local:\
            """;
        assertThat(removals(holds(spec + " false}}", web(0, "8")))).containsExactly(905L);
        assertThat(removals(holds(spec + " true}}", web(0, "8")))).containsExactly(615L);
    }

    @Test
    void emptyNodesGoTenAtATimeDownToTheMinimum() {
        Result result = holds("autoscaler: {}\nnodeGroups: [{name: pool, size: 15, minSize: 2, maxSize: 15}]");
        assertThat(removals(result).stream().filter(time -> time == 615)).hasSize(10);
        assertThat(result.simulation().nodes())
                .hasSize(2)
                .allMatch(node -> node.getSpec().getTaints().isEmpty());
    }

    @Test
    void aBlockedNodeIsLookedAtAgainAtItsRecheckTimeEvenAfterALongSleep() {
        Result result = holds(
                TWO_NODES + "- {at: 1d, delete: {target: poddisruptionbudget/web}}",
                web(1, "1"),
                budget("minAvailable: 1"));
        assertThat(removals(result)).containsExactly(86_400L + 10 + 610);
        assertThat(notes(result))
                .filteredOn(note -> note.contains("under the budget web"))
                .hasSize(1);
    }

    @Test
    void aSystemPodBlocksOnlyForAnHour() {
        String system = web(1, "1").replace("metadata: {name: web}", "metadata: {name: web, namespace: kube-system}");
        assertThat(removals(holds(TWO_NODES, system))).containsExactly(3610L + 610);
    }

    @Test
    void aDrainGoesAtTheBudgetsPace() {
        Result result = holds(TWO_NODES + """
            behaviours: [{selector: app=web, readyAfter: 5s}]
            invariants: [{from: 1m, pods: {selector: app=web, ready: true}, count: {min: 2}}]\
            """, web(3, "500m"), budget("maxUnavailable:" + " 1"));
        assertThat(removals(result)).containsExactly(640L);
    }

    @Test
    void aDrainThatABudgetHoldsUpIsGivenUpAndTheNodeReleased() {
        Result result = holds(TWO_NODES + """
            - {at: 1036s, expect: {nodes: {unschedulable: true}, count: 0}}
            - {at: 1041s, expect: {object: node/pool-1, path: spec.taints, equals: null}}
            behaviours: [{selector: app=web, readyAfter: 150s}]
            duration: 20m\
            """, web(2, "500m"), budget("maxUnavailable: 1"));
        assertThat(seconds(result, "ScaleDownFailed")).containsExactly(1035L);
        assertThat(messages(result, "ScaleDownFailed"))
                .hasSize(2)
                .startsWith("failed to delete pod for ScaleDown")
                .last()
                .asString()
                .startsWith("failed to drain and delete node: ");
    }

    @Test
    void aSlowPodGetsNoMoreThanTheMaximumGracePeriod() {
        Result result = holds(
                TWO_NODES + "behaviours: [{selector: app=web, stopAfter: never}]",
                workload("web", 1, "1", "terminationGracePeriodSeconds: 3600,"));
        assertThat(removals(result))
                .singleElement()
                .satisfies(time -> assertThat(time).isBetween(1215L, 1220L));
    }

    @Test
    void aNodeThatIsNotReadyIsReplacedAndGoesAfterTheUnreadyTime() {
        Result result = holds("""
            autoscaler: {}
            nodeGroups: [{name: pool, minSize: 2, maxSize: 3}]
            steps: [{at: 1h, failNode: pool-1}]\
            """, web(2, "3"));
        long evicted = seconds(result, "TaintManagerEviction").get(0);
        // Its pod counts until two grace periods and 30 s after the eviction.
        assertThat(removals(result))
                .singleElement()
                .satisfies(time -> assertThat(time - evicted).isBetween(1295L, 1305L));
        assertThat(ready(result, "web")).isEqualTo(2);
    }

    @Test
    void anAutoscalerThatStartsAgainReleasesAHalfRemovedNode() {
        Result result = holds(TWO_NODES + """
            - {at: 612s, stopComponent: autoscaler}
            - {at: 700s, expect: {nodes: {unschedulable: true}, count: 1}}
            - {at: 700s, startComponent: autoscaler}
            - {at: 720s, expect: {nodes: {unschedulable: true}, count: 0}}\
            """);
        assertThat(removals(result)).containsExactly(1315L);
    }

    @Test
    void keepsTheLeastTotalOfCores() {
        Result result =
                holds("autoscaler: {flags: {cores-total: \"9:99\"}}\nnodeGroups: [{name: pool, size: 5, maxSize: 5}]");
        assertThat(result.simulation().nodes()).hasSize(3);
        assertThat(result.endedAt()).isLessThan(Duration.ofHours(1));
    }
}
