package io.towtank.plugins.scheduler;

import static io.towtank.plugins.scheduler.Rig.configuration;
import static io.towtank.plugins.scheduler.Rig.key;
import static io.towtank.plugins.scheduler.Rig.node;
import static io.towtank.plugins.scheduler.Rig.nodes;
import static io.towtank.plugins.scheduler.Rig.pod;
import static io.towtank.plugins.scheduler.Rig.priorities;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.api.Deletion;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rules of the stock plugins that no recording reaches. The scores are worked out from upstream's formulas. */
class PlacementRulesTest {
    private static final String WEB = "topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}";

    private static String required(String kind, String more) {
        return "affinity: {" + kind + ": {requiredDuringSchedulingIgnoredDuringExecution: [{" + WEB + ", " + more
                + "}]}}";
    }

    private static String args(String plugin, String args) {
        return configuration("profiles: [{pluginConfig: [{name: " + plugin + ", args: {" + args + "}}]}]");
    }

    private static String service(String name, String selector) {
        return "{apiVersion: v1, kind: Service, metadata: {name: " + name + "}, spec: {ports: [{port: 80}], selector: {"
                + selector + "}}}";
    }

    private static String sized(String name, String allocatable) {
        return node(name, 1).replace("cpu: '1', memory: 64Gi", allocatable);
    }

    private static String asking(String name, String resources, String spec) {
        return pod(name, 1, spec).replace("requests: {cpu: '1'}", "limits: {" + resources + "}");
    }

    /** The plugin's weighted scores for {@code p}, in the order of the nodes' names; none if it was skipped. */
    private static List<Long> scores(Rig rig, String plugin) {
        return rig.last("p").scores().entrySet().stream()
                .sorted(Map.Entry.comparingByKey())
                .map(node -> node.getValue().get(plugin))
                .filter(Objects::nonNull)
                .toList();
    }

    @Test
    void aPodIsSpreadByTheJointSelectorOfTheServicesThatItHasNow() {
        String labels = "app: web, tier: front";
        Rig rig = new Rig(
                nodes(2, 9),
                service("web", "app: web"),
                service("front", "tier: front"),
                service("db", "app: db"),
                service("external", ""),
                pod("both", labels, 0, "nodeName: n0"),
                pod("web1", "app: web", 0, "nodeName: n1"),
                pod("web2", "app: web", 0, "nodeName: n1"),
                pod("front", "tier: front", 0, "nodeName: n1"));
        Supplier<List<Long>> attempt = () -> {
            rig.apply(pod("p", labels, 0, ""));
            rig.delete("p", 0);
            return scores(rig, "PodTopologySpread");
        };

        // With 0, 1 and 2 pods, count * ln(4) + 2 rounds to 2, 3 and 5.
        assertThat(attempt.get()).containsExactly(2 * 66L, 2 * 100L);

        rig.sim.server().delete(Kind.SERVICE.key("default", "front"), Deletion.DEFAULT);
        assertThat(attempt.get()).containsExactly(2 * 100L, 2 * 60L);

        rig.apply(service("web", "app: other"));
        assertThat(attempt.get()).isEmpty();
    }

    @Test
    void aTaintedNodeIsADomainUnlessThePolicyHonoursATaintThatKeepsThePodOff() {
        Function<String, String> placed = taint -> new Rig(
                        node("w", 9),
                        node("full", 0, "", "taints: [" + taint + "]"),
                        pod("x", "app: web", 1, "nodeName: w"),
                        pod(
                                "p",
                                "app: web",
                                1,
                                "tolerations: [{key: known, operator: Exists}], topologySpreadConstraints:"
                                        + " [{maxSkew: 1, whenUnsatisfiable: DoNotSchedule, nodeTaintsPolicy: Honor, "
                                        + WEB + "}]"))
                .nodeOf("p");

        assertThat(placed.apply("{key: k, effect: NoSchedule}")).isEqualTo("w");
        assertThat(placed.apply("{key: k, effect: PreferNoSchedule}")).isEmpty();
        assertThat(placed.apply("{key: known, effect: NoSchedule}")).isEmpty();
    }

    @Test
    void aNodeThatIsTaintedLaterStopsBeingADomain() {
        Rig rig = new Rig(
                node("w", 9),
                node("full", 0),
                pod("x", "app: web", 1, "nodeName: w"),
                pod(
                        "p",
                        "app: web",
                        1,
                        "topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: DoNotSchedule,"
                                + " nodeTaintsPolicy: Honor, " + WEB + "}]"));
        assertThat(rig.nodeOf("p")).isEmpty();

        rig.apply(node("full", 0, "", "taints: [{key: k, effect: NoSchedule}]"));
        assertThat(rig.nodeOf("p")).isEqualTo("w");
    }

    @Test
    void taintsAndCordonsStillCountAfterOthersHaveGone() {
        String marked =
                "unschedulable: true, taints: [{key: k, effect: NoSchedule}, {key: k, effect: PreferNoSchedule}]";
        Rig rig = new Rig(
                node("gone", 1, "", marked),
                node("cordoned", 1, "", "unschedulable: true"),
                node("hard", 1, "", "taints: [{key: k, effect: NoSchedule}]"),
                node("soft", 1, "", "taints: [{key: k, effect: PreferNoSchedule}]"),
                node("plain", 1));
        rig.sim.server().delete(Kind.NODE.key("gone"), Deletion.DEFAULT);
        rig.apply(pod("p", 1, ""));

        assertThat(rig.last("p").rejected()).containsOnlyKeys("cordoned", "hard");
        assertThat(scores(rig, "TaintToleration")).containsExactly(300L, 0L);
    }

    @Test
    void anImageCountsByTheNodesThatHaveItNow() {
        UnaryOperator<String> pulled = node -> node.replace(
                "status: {", "status: {images: [{names: ['i:latest'], sizeBytes: " + (1000 << 20) + "}], ");
        Rig rig = new Rig(pulled.apply(node("a", 1)), pulled.apply(node("gone", 1)), node("b", 1));
        rig.sim.server().delete(Kind.NODE.key("gone"), Deletion.DEFAULT);
        rig.apply(pod("p", 1, ""));

        assertThat(scores(rig, "ImageLocality")).containsExactly(100L * (500 - 23) / (1000 - 23), 0L);
    }

    @Test
    void theFirstOfAGroupThatWantsToBeTogetherGoesAnywhereAndTheNextFollows() {
        String together = required("podAffinity", "");
        Rig rig = new Rig(nodes(3, 9), pod("first", "app: web", 1, together), pod("next", "app: web", 1, together));

        assertThat(rig.last("first").scores()).hasSize(3);
        assertThat(rig.last("next").rejected()).hasSize(2).doesNotContainKey(rig.nodeOf("first"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        ''                                                                    | false
        namespaces: [default]                                                 | true
        namespaceSelector: {}                                                 | true
        namespaceSelector: {matchLabels: {team: a}}                           | true
        namespaceSelector: {matchLabels: {team: b}}                           | false
        namespaceSelector: {matchLabels: {team: b}}, namespaces: [default]    | true
        """)
    void aPlacedPodsAntiAffinityReachesOnlyTheNamespacesOfItsTerm(String namespaces, boolean repels) {
        Rig rig = new Rig(
                node("w", 9),
                "{apiVersion: v1, kind: Namespace, metadata: {name: default, labels: {team: a}}}",
                pod("shy", 1, "nodeName: w, " + required("podAntiAffinity", namespaces))
                        .replace("metadata: {", "metadata: {namespace: other, "),
                pod("p", "app: web", 1, ""));

        assertThat(rig.nodeOf("p")).isEqualTo(repels ? "" : "w");
    }

    @Test
    void aNominatedPodsAntiAffinityHoldsBeforeItIsPlaced() {
        Rig rig = new Rig(
                priorities(),
                node("w", 3),
                pod("victim", 2, "nodeName: w"),
                pod("nominated", 2, "priorityClassName: p5, " + required("podAntiAffinity", "")));
        // Upstream skips the plugin for a pod that has no terms and that no placed pod's term selects.
        rig.apply(pod("p", "app: web", 0, required("podAntiAffinity", "").replace("web", "db")));

        assertThat(rig.last("p").message()).contains("didn't satisfy existing pods anti-affinity rules");
    }

    @Test
    void placedPodsPreferencesCanBeIgnoredForAPodWithoutAnyOfItsOwn() {
        String prefers = "affinity: {podAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 5,"
                + " podAffinityTerm: {" + WEB + "}}]}}";
        String cluster = nodes(2, 9) + "\n---\n" + pod("fan", 0, "nodeName: n1, " + prefers);
        String ignore = args("InterPodAffinity", "ignorePreferredTermsOfExistingPods: true");
        String plugin = "InterPodAffinity";

        assertThat(scores(new Rig(cluster, pod("p", "app: web", 0, "")), plugin))
                .containsExactly(0L, 200L);
        assertThat(scores(new Rig(cluster, pod("p", 0, prefers)), plugin)).isEmpty();
        assertThat(scores(new Rig(ignore, cluster, pod("p", "app: web", 0, "")), plugin))
                .isEmpty();
        for (String own : List.of(prefers, prefers.replace("podAffinity:", "podAntiAffinity:"))) {
            assertThat(scores(new Rig(ignore, cluster, pod("p", "app: web", 0, own)), plugin))
                    .containsExactly(0L, 200L);
        }
    }

    @Test
    void aRatiosShapeIsStraightBetweenItsPointsAndLevelOutside() {
        Rig rig = new Rig(
                args(
                        "NodeResourcesFit",
                        "scoringStrategy: {type: RequestedToCapacityRatio, resources: [{name: cpu}],"
                                + " requestedToCapacityRatio: {shape: [{utilization: 20, score: 2}, {utilization: 40, score: 10},"
                                + " {utilization: 80, score: 4}]}}"),
                node("a", 10),
                node("b", 4),
                node("c", 2),
                node("d", 1),
                pod("p", 1, ""));

        assertThat(scores(rig, "NodeResourcesFit")).containsExactly(20L, 40L, 85L, 40L);
    }

    @Test
    void aResourceThatANodeLacksIsLeftOutOfItsScores() {
        Rig rig = new Rig(sized("a", "cpu: 4"), sized("b", "cpu: 4, memory: 400Mi"), pod("p", 1, ""));

        assertThat(scores(rig, "NodeResourcesFit")).containsExactly(75L, (75 + 50) / 2L);
        assertThat(scores(rig, "NodeResourcesBalancedAllocation")).containsExactly(100L, 87L);
    }

    @Test
    void balanceIsHalfTheDifferenceOfTwoSharesAndTheDeviationOfThree() {
        Rig rig = new Rig(
                args(
                        "NodeResourcesBalancedAllocation",
                        "resources: [{name: cpu}, {name: memory}, {name: ephemeral-storage}]"),
                sized("one", "cpu: 4"),
                sized("three", "cpu: 2, memory: 1Gi, ephemeral-storage: 4Gi"),
                sized("two", "cpu: 4, ephemeral-storage: 4Gi"),
                asking("x", "ephemeral-storage: 4Gi", "nodeName: three"),
                asking("z", "ephemeral-storage: 4Gi", "nodeName: two"),
                pod("p", 1, ""));

        // The shares 1/2, 0 and 1 deviate by the root of 1/6; and 1/4 and 1 differ by 3/4.
        assertThat(scores(rig, "NodeResourcesBalancedAllocation")).containsExactly(100L, 59L, 62L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "memory", "example.com/gpu"})
    void aPodMayPreemptForAWholeNodeButNotForMoreAndPassesWhatItDoesNotAskFor(String resource) {
        Rig rig = new Rig(
                priorities(),
                sized("w", resource + ": 2"),
                asking("x", resource + ": 3", "nodeName: w"),
                pod("modest", 0, "priorityClassName: p3"),
                asking("more", resource + ": 3", "priorityClassName: p2"),
                asking("whole", resource + ": 2", "priorityClassName: p1"));

        assertThat(rig.nodeOf("modest")).isEqualTo("w");
        assertThat(rig.last("more").message()).endsWith("1 Preemption is not helpful for scheduling.");
        assertThat(rig.about("whole").get(0).victims()).containsExactly(key("x"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        DefaultPreemption | minCandidateNodesPercentage: %d                                | 100 | 101
        DefaultPreemption | minCandidateNodesPercentage: %d                                | 0   | -1
        DefaultPreemption | minCandidateNodesAbsolute: %d                                  | 0   | -1
        DefaultPreemption | minCandidateNodesPercentage: 0, minCandidateNodesAbsolute: %d  | 1   | 0
        InterPodAffinity  | hardPodAffinityWeight: %d                                      | 0   | -1
        InterPodAffinity  | hardPodAffinityWeight: %d                                      | 100 | 101
        VolumeBinding     | bindTimeoutSeconds: %d                                         | 0   | -1
        NodeResourcesFit  | scoringStrategy: {type: MostAllocated, resources: [{name: cpu, weight: %d}]} | 100 | 101
        NodeResourcesFit  | scoringStrategy: {type: RequestedToCapacityRatio, requestedToCapacityRatio: {shape: [{utilization: 0, score: 0}, {utilization: %d, score: 10}]}} | 1 | 0
        PodTopologySpread | defaultingType: List, defaultConstraints: [{maxSkew: %d, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}] | 1 | 0
        """)
    void anArgumentIsTakenUpToUpstreamsBoundAndRefusedBeyond(String plugin, String fields, int last, int beyond) {
        assertThat(new Rig(args(plugin, fields.formatted(last)), node("w", 1), pod("p", 1, "")).nodeOf("p"))
                .isEqualTo("w");
        assertThatThrownBy(() -> new Rig(args(plugin, fields.formatted(beyond))))
                .isInstanceOf(BadInputException.class);
    }

    @Test
    void aTimeOutForTheFallbackWithoutItsGateEarnsAWarning() {
        assertThat(new Rig(args("PodTopologySpread", "scaleupTimeout: 5m")).sim.warnings())
                .singleElement()
                .asString()
                .contains("scaleupTimeout has no effect");
    }

    @Test
    void aNodeWithoutOneOfTheSoftKeysScoresNothingAndIsNoDomain() {
        String soft = "{maxSkew: 1, whenUnsatisfiable: ScheduleAnyway, " + WEB + "}";
        String placed = IntStream.range(0, 6)
                .mapToObj(i -> pod("x" + i, "app: web", 0, "nodeName: " + (i < 5 ? "a" : "b")))
                .collect(Collectors.joining("\n---\n"));
        Rig rig = new Rig(
                node("a", 1, "zone: a", ""),
                node("b", 1, "zone: b", ""),
                node("c", 1),
                placed,
                pod(
                        "p",
                        0,
                        "topologySpreadConstraints: [" + soft + ", " + soft.replace(Labels.HOSTNAME, "zone") + "]"));

        // Twice count * ln(2 + 2) rounds to 14 and 3.
        assertThat(scores(rig, "PodTopologySpread")).containsExactly(2L * (100 * 3 / 14), 200L, 0L);
    }

    @Test
    void balanceLeavesOutAnExtendedResourceThatThePodDoesNotAskFor() {
        Rig rig = new Rig(
                args("NodeResourcesBalancedAllocation", "resources: [{name: cpu}, {name: example.com/gpu}]"),
                sized("a", "cpu: 2, example.com/gpu: 1"),
                sized("b", "cpu: 2"),
                pod("p", 1, ""));

        assertThat(scores(rig, "NodeResourcesBalancedAllocation")).containsExactly(100L, 100L);
    }

    @Test
    void onlyTheBalanceCountsAPendingPodsPodLevelRequests() {
        Rig rig = new Rig(
                sized("a", "cpu: 4, memory: 4Gi"),
                sized("b", "cpu: 8, memory: 4Gi"),
                asking("p", "cpu: 1, memory: 1Gi", "resources: {requests: {cpu: 3, memory: 1Gi}}"));

        assertThat(scores(rig, "NodeResourcesFit")).containsExactly(75L, (87 + 75) / 2L);
        assertThat(scores(rig, "NodeResourcesBalancedAllocation")).containsExactly(75L, 93L);
    }
}
