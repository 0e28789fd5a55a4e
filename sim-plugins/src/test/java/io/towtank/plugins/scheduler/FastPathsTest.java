package io.towtank.plugins.scheduler;

import static io.towtank.plugins.scheduler.Rig.node;
import static io.towtank.plugins.scheduler.Rig.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Simulation;
import io.towtank.core.SimulationBuilder;
import io.towtank.core.Workload;
import io.towtank.core.api.Deletion;
import io.towtank.core.engine.Rng;
import io.towtank.core.engine.Timing;
import io.towtank.core.journal.Event;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.NodeAffinity;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Taint;
import io.towtank.core.scheduler.Cluster;
import io.towtank.core.scheduler.DecisionListener;
import io.towtank.core.scheduler.DefaultProfile;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.Plugin;
import io.towtank.core.scheduler.PluginFactory;
import io.towtank.core.scheduler.Sandbox;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Holds what is remembered and kept up equal to what is worked out afresh. */
class FastPathsTest {
    private static final List<String> APPS = List.of("a", "b", "c");
    private static final List<String> KEYS = List.of(Labels.HOSTNAME, Labels.ZONE);

    private static String randomNode(String name, Rng random) {
        String zone = random.nextInt(6) == 0 ? "" : Labels.ZONE + ": z" + random.nextInt(3) + ", ";
        return node(
                name,
                2 + random.nextInt(4),
                zone + "disk: d" + random.nextInt(2),
                random.pick(List.of(
                        "",
                        "",
                        "",
                        "unschedulable: true",
                        "taints: [{key: k, effect: NoSchedule}]",
                        "taints: [{key: k, effect: PreferNoSchedule}]")));
    }

    private static String randomRule(Rng random) {
        String term = "topologyKey: " + random.pick(KEYS) + ", labelSelector: {matchLabels: {app: " + random.pick(APPS)
                + "}}";
        return random.pick(List.of(
                "",
                "",
                "nodeSelector: {disk: d0}",
                "tolerations: [{key: k, operator: Exists}]",
                "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{" + term + "}]}}",
                "affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{" + term + "}]}}",
                "topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: DoNotSchedule, " + term + "}]",
                "topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: ScheduleAnyway, " + term + "}]"));
    }

    /** Nodes come, change and go; pods of a few templates come, terminate and go. */
    private static void churn(Simulation sim, long seed, Runnable afterEachStep) {
        Rng random = Rng.of(seed, "churn");
        List<String> templates = IntStream.range(0, 5)
                .mapToObj(i -> pod(
                        "NAME",
                        "app: " + random.pick(APPS),
                        1 + random.nextInt(2),
                        "priorityClassName: p" + (1 + random.nextInt(3)) + ", " + randomRule(random)))
                .toList();
        for (int step = 0; step < 120; step++) {
            int action = random.nextInt(10);
            List<? extends ApiObject> present =
                    action == 2 ? sim.server().list(Kind.NODE) : sim.server().list(Kind.POD);
            if (action < 2 || step < 4) {
                sim.apply(randomNode("n" + random.nextInt(10), random));
            } else if (action < 5 && !present.isEmpty()) {
                sim.server()
                        .delete(
                                random.pick(present).key(),
                                Deletion.DEFAULT.withGraceSeconds(random.nextInt(3) == 0 ? 30 : 0));
            } else {
                sim.apply(random.pick(templates).replace("NAME", "p" + step));
            }
            sim.runFor(Duration.ofMillis(random.nextInt(50)));
            afterEachStep.run();
        }
    }

    /** Behind a first filter that may read anything, no filter's result is kept; and with a listener, no score. */
    @Property(tries = 15, seed = "1")
    void rememberingChangesNothing(@ForAll long seed) {
        List<PluginFactory> plugins = new ArrayList<>(List.of(PluginFactory.filter("Forgetful", (pod, node) -> true)));
        plugins.addAll(((DefaultProfile) new StockPlugins().includes().get(0)).plugins());
        Simulation fast = Rig.builder(Rig.priorities())
                .timing(Timing.realistic())
                .seed(seed)
                .build();
        Simulation plain = Rig.builder(Rig.priorities())
                .timing(Timing.realistic())
                .seed(seed)
                .with(new DefaultProfile(plugins), (DecisionListener) decision -> {})
                .build();

        churn(fast, seed, () -> {});
        churn(plain, seed, () -> {});

        assertThat(fast.events())
                .map(Event::message)
                .isEqualTo(plain.events().stream().map(Event::message).toList());
        assertThat(fast.digest()).isEqualTo(plain.digest());
    }

    /** A listener makes the scheduler ask each node in turn; without one it asks one for all its peers. */
    @Property(tries = 4, seed = "3")
    void peersFindTheSameWindowsOfALargeCluster(@ForAll long seed) {
        List<String> digests = new ArrayList<>();
        for (boolean listens : List.of(false, true)) {
            Rng random = Rng.of(seed, "cluster");
            SimulationBuilder builder =
                    Simulation.builder().components("scheduler").seed(seed);
            for (int group = 0; group < 4; group++) {
                NodeGroup.Builder nodes = NodeGroup.named("g" + group)
                        .size(40 + random.nextInt(60))
                        .zones("a", "b", "c")
                        .label("disk", "d" + group % 2);
                builder.with((group == 3 ? nodes.taint("k", "", Taint.Effect.NO_SCHEDULE) : nodes).build());
            }
            for (int i = 0; i < 400; i++) {
                Workload pod =
                        Workload.pod("p" + i).requests(200 + random.nextInt(3000) + "m", 1 + random.nextInt(9) + "Gi");
                builder.add(random.pick(List.of(
                        pod,
                        pod.tolerate("k"),
                        pod.nodeSelector("disk", "d1"),
                        pod.spreadOverZones(),
                        pod.onePerNode())));
            }
            Simulation sim = (listens ? builder.with((DecisionListener) decision -> {}) : builder).build();
            sim.runUntilSettled();
            digests.add(sim.digest());
        }

        assertThat(digests.get(0)).isEqualTo(digests.get(1));
    }

    /** The nodes fill several blocks, pods are nominated to them, and some nodes leave, so that the order has gaps. */
    @Property(tries = 2, seed = "4")
    void peersGetTheSameAnswersInACrowdedCluster(@ForAll long seed) {
        List<String> digests = new ArrayList<>();
        for (boolean listens : List.of(false, true)) {
            Rng random = Rng.of(seed, "crowd");
            SimulationBuilder builder =
                    Rig.builder(Rig.priorities()).timing(Timing.realistic()).seed(seed);
            Simulation sim = (listens ? builder.with((DecisionListener) decision -> {}) : builder).build();
            for (int priority = 1; priority <= 3; priority++) {
                List<String> documents = new ArrayList<>();
                for (int i = 0; i < (priority == 1 ? 140 : 5); i++) {
                    documents.add(randomNode("n" + priority + "-" + i, random));
                }
                for (int app = 0; app < 10; app++) {
                    String template = pod(
                            "NAME",
                            "app: " + random.pick(APPS),
                            2 + random.nextInt(2),
                            "priorityClassName: p" + priority + ", " + randomRule(random));
                    for (int i = 0; i < 15; i++) {
                        documents.add(template.replace("NAME", "p" + priority + "-" + app + "-" + i));
                    }
                }
                documents.forEach(sim::apply);
                sim.runFor(Duration.ofSeconds(10));
                sim.server().delete(random.pick(sim.server().list(Kind.NODE)).key(), Deletion.DEFAULT);
            }
            assertThat(sim.events()).map(Event::reason).contains("Preempted");
            digests.add(sim.digest());
        }

        assertThat(digests.get(0)).isEqualTo(digests.get(1));
    }

    @Property(tries = 15, seed = "2")
    void countsThatAreKeptUpEqualARecount(@ForAll long seed) {
        List<Cluster> clusters = new ArrayList<>();
        Simulation sim = Rig.builder(Rig.priorities())
                .with(PluginFactory.of("Spy", handle -> {
                    clusters.add(handle.cluster());
                    return new Plugin() {};
                }))
                .build();
        Cluster cluster = clusters.get(0);
        Rng random = Rng.of(seed, "queries");
        NodeResultCache<String> answers = new NodeResultCache<>(
                cluster, (key, node) -> Objects.hashCode(node.labels().get(key)));

        churn(sim, seed, () -> {
            Selector selector = Selector.parse(random.pick(List.of("app=a", "app in (a,b)", "app!=c")));
            PodQuery query =
                    new PodQuery(List.of(new PodQuery.Clause(selector, List.of("default"))), random.nextInt(2) == 0);
            NodeAffinity disk = random.nextInt(2) == 0 ? null : NodeAffinity.of(Labels.of("disk", "d0"), Fields.EMPTY);
            Domains.Scope scope = new Domains.Scope(
                    random.pick(KEYS), false, List.of(), disk, random.nextInt(2) == 0 ? null : List.of());
            assertCounts(
                    Topology.of(cluster).counts(query, scope),
                    cluster,
                    scope,
                    pod -> query.matches(pod.namespace(), pod.labels(), pod.isTerminating()));
            for (Topology.ExistingTerm existing : Topology.of(cluster)
                    .termsSelecting("default", Labels.of("app", random.pick(APPS)), () -> Labels.NONE)) {
                assertCounts(
                        existing.podCounts,
                        cluster,
                        Domains.Scope.of(existing.term.topologyKey()),
                        pod -> (existing.role == Topology.Role.REQUIRED_ANTI_AFFINITY
                                        ? pod.spec().podAntiAffinity()
                                        : pod.spec().podAffinity())
                                .required()
                                .contains(existing.term));
            }
            assertThat(cluster.nodes())
                    .allMatch(node -> answers.forRule(Labels.ZONE).of(node)
                            == Objects.hashCode(node.labels().get(Labels.ZONE)));
        });
    }

    private static void assertCounts(
            DomainCounts counts, Cluster cluster, Domains.Scope scope, Predicate<Pod> counted) {
        Map<String, Integer> naive = new TreeMap<>();
        for (NodeInfo node : cluster.nodes()) {
            if (node.labels().has(scope.key()) && scope.includes(node.node())) {
                naive.merge(
                        node.labels().get(scope.key()),
                        (int) node.pods().stream().filter(counted).count(),
                        Integer::sum);
            }
        }
        assertThat(cluster.nodes())
                .allMatch(node -> counts.inDomainOf(node.index())
                        == naive.getOrDefault(String.valueOf(node.labels().get(scope.key())), 0));
        assertThat(counts.domains().size()).isEqualTo(naive.size());
        assertThat(counts.min())
                .isEqualTo(naive.values().stream().min(Integer::compare).orElse(0));
    }

    @Test
    void countsThatNobodyAsksForAreDroppedAndComeBackRight() {
        Rig rig = new Rig(node("w", 1), pod("p", "app: a0", 1, ""));
        Sandbox sandbox = Sandbox.open(rig.sim.world());
        sandbox.putNode(rig.sim.server().list(Kind.NODE).get(0));
        Topology topology = Topology.of(sandbox.cluster());
        Function<Integer, DomainCounts> ask = app -> topology.counts(
                new PodQuery(List.of(new PodQuery.Clause(Selector.matching(Labels.of("app", "a" + app)), null)), true),
                Domains.Scope.of(Labels.HOSTNAME));

        for (int i = 0; i < 2 * Topology.PERIOD; i++) {
            assertThat(ask.apply(i < 100 ? i : 1).isEmpty()).isTrue();
        }
        sandbox.putPod(rig.get("p"), "w");

        assertThat(topology.size()).isEqualTo(1);
        assertThat(ask.apply(0).min()).isEqualTo(1);
    }
}
