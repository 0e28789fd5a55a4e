package io.towtank.scenarios.assertj;

import static io.towtank.scenarios.assertj.SimulationAssert.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.Simulation;
import io.towtank.core.Workload;
import io.towtank.core.kubelet.Machines;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.BadInputException;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SimulationAssertTest {
    private static final Duration TEN_MINUTES = Duration.ofMinutes(10);

    private final Simulation sim = Simulation.builder().seed(7).build();

    @BeforeEach
    void startThreeNodesWithAPodEach() {
        sim.addNodes(NodeGroup.named("pool").size(3).zones("a", "b", "c").build());
        sim.apply(Workload.deployment("web", 3).requests("1", "1Gi").onePerNode());
        sim.runUntilSettled();
    }

    @Test
    void whatIsTruePasses() {
        sim.apply(
                Workload.daemonSet("agent").namespace("ops"),
                Workload.statefulSet("db", 2).spreadOverZones(),
                Workload.job("once", 2, "5s"));
        sim.runUntilSettled();

        assertThat(sim).hasNoWarnings().nodes().hasSize(3).areReady();
        assertThat(sim)
                .pods("app=web")
                .areReady()
                .areSpreadOverZones(0)
                .onNode("pool-2")
                .hasSize(1);
        assertThat(sim).pods("app=db").areSpreadOverZones(1);
        assertThat(sim).pods("app=once").succeeded().withStatus("Completed").hasSizeBetween(2, 2);
        assertThat(sim).deployment("web").isRolledOut().hasReplicas(3).hasReadyReplicas(3);
        assertThat(sim)
                .daemonSet("ops/agent")
                .isRolledOut()
                .pods()
                .inNamespace("ops")
                .hasSize(3);
        assertThat(sim)
                .statefulSet("db")
                .pods()
                .asObjects()
                .extracting(pod -> pod.getMetadata().getName())
                .containsExactly("db-0", "db-1");
        assertThat(sim)
                .events()
                .about("po/db-0")
                .withReason("Scheduled")
                .withMessageContaining("default/db-0")
                .hasSize(1);
    }

    @Test
    void eachNarrowingOfPodsPicksItsOwn() {
        sim.apply(
                Workload.pod("slow").annotation("towtank/ready-after", "never"),
                Workload.pod("stuck").namespace("ops").nodeSelector("no", "where"),
                Workload.pod("leaving").annotation("towtank/stop-after", "never"),
                Workload.job("good", 2, "1s"),
                Workload.job("bad", 1, "1s").annotation("towtank/exit-code", "1"));
        sim.runFor(Duration.ofSeconds(8));
        sim.delete("pod/leaving");

        PodsAssert pods = assertThat(sim).pods().hasSize(9);
        assertThat(apps(pods, PodsAssert::ready)).containsExactly("web", "web", "web");
        assertThat(apps(pods, PodsAssert::running)).containsExactly("slow", "web", "web", "web");
        assertThat(apps(pods, PodsAssert::pending)).containsExactly("stuck");
        assertThat(apps(pods, PodsAssert::succeeded)).containsExactly("good", "good");
        assertThat(apps(pods, PodsAssert::failed)).containsExactly("bad");
        assertThat(apps(pods, PodsAssert::terminating)).containsExactly("leaving");
        assertThat(apps(pods, it -> it.withStatus("Error"))).containsExactly("bad");
        assertThat(apps(pods, it -> it.named("slow"))).containsExactly("slow");
        assertThat(apps(pods, it -> it.inNamespace("ops"))).containsExactly("stuck");
        assertThat(apps(pods, it -> it.onNode(""))).containsExactly("stuck");
    }

    private static List<String> apps(PodsAssert pods, UnaryOperator<PodsAssert> narrowing) {
        return narrowing.apply(pods).asObjects().actual().stream()
                .map(pod -> String.valueOf(pod.getMetadata().getLabels().get("app")))
                .sorted()
                .toList();
    }

    @Test
    void eachNarrowingOfNodesPicksItsOwn() {
        sim.failNodes("pool-1");
        sim.cordonNodes("pool-2");
        sim.service(Machines.class).setCondition("pool-3", "KernelDeadlock", "True", "", "");
        sim.runFor(Duration.ofMinutes(1));

        NodesAssert nodes = assertThat(sim).nodes();
        assertThat(names(nodes.ready())).containsExactly("pool-2", "pool-3");
        assertThat(names(nodes.notReady())).containsExactly("pool-1");
        assertThat(names(nodes.cordoned())).containsExactly("pool-2");
        assertThat(names(nodes.named("pool-2"))).containsExactly("pool-2");
        assertThat(names(nodes.withTaint("node.kubernetes.io/unreachable"))).containsExactly("pool-1");
        assertThat(names(nodes.withCondition("KernelDeadlock"))).containsExactly("pool-3");
        assertThat(names(nodes.withCondition("MemoryPressure"))).isEmpty();
        assertThat(names(assertThat(sim).nodes("topology.kubernetes.io/zone=c")))
                .containsExactly("pool-3");
    }

    private static List<String> names(NodesAssert nodes) {
        return nodes.asObjects().actual().stream()
                .map(node -> node.getMetadata().getName())
                .toList();
    }

    @Test
    void eachNarrowingOfEventsPicksItsOwn() {
        sim.apply(Workload.pod("stuck").nodeSelector("no", "where"), Workload.pod("fine"));
        sim.runFor(Duration.ofSeconds(10));

        EventsAssert events = assertThat(sim).events();
        events.warnings().hasSize(1).about("pod/stuck").hasSize(1);
        events.withReason("Scheduled").hasSize(4).about("fine").hasSize(1);
        events.withMessageContaining("assigned default/web-").hasSize(3);
        events.about("node/stuck").isEmpty();
    }

    @Test
    void eachBoundHoldsAtItsEdgeAndFailsBeyond() {
        PodsAssert three = assertThat(sim).pods();
        three.hasSizeGreaterThanOrEqualTo(3)
                .hasSizeLessThanOrEqualTo(3)
                .hasSizeBetween(3, 3)
                .isNotEmpty();

        assertFails(() -> three.hasSizeGreaterThanOrEqualTo(4), "at least 4 pods, but found 3");
        assertFails(() -> three.hasSizeLessThanOrEqualTo(2), "at most 2 pods, but found 3");
        assertFails(() -> three.hasSizeBetween(4, 5), "4 to 5 pods, but found 3");
        assertFails(() -> three.hasSizeBetween(1, 2), "1 to 2 pods, but found 3");
        assertFails(three::isEmpty, "0 pods, but found 3");
        assertFails(() -> three.pending().isNotEmpty(), "at least 1 pod (Pending), but found 0");
        assertFails(() -> three.onNode("pool-1").areSpreadOverZones(0), "but found {a=1, b=0, c=0}");
        assertFails(() -> assertThat(sim).deployment("web").hasReplicas(2), "to want 2 replicas");
        assertFails(() -> assertThat(sim).deployment("web").hasReadyReplicas(2), "to have 2 ready replicas");
    }

    private static void assertFails(ThrowingCallable assertion, String message) {
        assertThatThrownBy(assertion).isInstanceOf(AssertionError.class).hasMessageContaining(message);
    }

    @Test
    void aBoundThatHoldsOnlyForAMisspeltSelectorWarns() {
        sim.delete("deployment/web");
        sim.runUntilSettled();
        assertThat(sim).pods("app=web").pending().isEmpty();
        assertThat(sim).pods("app=never-made").isEmpty();
        assertThat(sim).hasNoWarnings();

        assertThat(sim).always(TEN_MINUTES, it -> it.pods("app=wbe").pending().isEmpty());

        assertFails(() -> assertThat(sim).hasNoWarnings(), "no pod has matched the selector app=wbe");
    }

    @Test
    void aWaitThatEndsOnlyForAMisspeltSelectorWarns() {
        sim.apply(Workload.deployment("api", 1));
        assertThat(sim).eventually(TEN_MINUTES, it -> {
            it.pods("app=api").pending().isEmpty();
            it.pods("app=api").areReady();
        });
        assertThat(sim).hasNoWarnings();

        assertThat(sim)
                .eventually(TEN_MINUTES, it -> it.pods("app=wbe").pending().isEmpty());

        assertFails(() -> assertThat(sim).hasNoWarnings(), "no pod has matched the selector app=wbe");
    }

    @Test
    void aFailureTellsWhatWasExpectedWhatWasFoundAndWhy() {
        sim.scale("deployment/web", 4);
        sim.runUntilSettled();

        assertThatThrownBy(() -> assertThat(sim)
                        .as("after scaling")
                        .pods("app=web")
                        .ready()
                        .hasSize(4))
                .isInstanceOf(AssertionError.class)
                .hasMessageStartingWith("[after scaling] Expected 4 pods (app=web, ready), but found 3 (at ")
                .hasMessageContainingAll(
                        "seed 7", "NAME", "0/1     Pending", "Why:", "didn't match pod anti-affinity rules");
        assertThatThrownBy(() -> assertThat(sim).deployment("web").isRolledOut())
                .hasMessageContaining("deployment/web to be rolled out, but found 4 wanted, 4 up to date and 3 ready");
    }

    @Test
    void aFailureAtTimeZeroSaysThatNothingHasRunYet() {
        Simulation fresh =
                Simulation.builder().add(Workload.deployment("web", 2)).build();

        assertFails(() -> assertThat(fresh).pods().hasSize(2), "No time has passed yet");
        assertThatThrownBy(() -> assertThat(sim).pods().hasSize(2)).hasMessageNotContaining("No time");
    }

    @Test
    void aMisspeltNameNeverPasses() {
        assertThatThrownBy(() -> assertThat(sim).pods("app=wbe").areReady()).hasMessageContaining("found none");
        assertThatThrownBy(() -> assertThat(sim).pods().areSpreadOver("zone", 1))
                .hasMessageContaining("found none");
        assertThatThrownBy(() -> assertThat(sim).deployment("wbe")).hasMessageContaining("only [default/web]");
        assertThatThrownBy(() -> sim.failNodes("zone=a")).isInstanceOf(BadInputException.class);
    }

    @Test
    void eventuallyStopsAtTheFirstMomentThatItHolds() {
        Duration before = sim.elapsed();
        sim.failNodes("topology.kubernetes.io/zone=a");

        assertThat(sim).eventually(TEN_MINUTES, it -> it.nodes().notReady().hasSize(1));

        assertThat(sim.elapsed().minus(before)).isBetween(Duration.ofSeconds(40), Duration.ofSeconds(56));
        assertThatThrownBy(() ->
                        assertThat(sim).eventually(TEN_MINUTES, it -> it.nodes().areReady()))
                .hasMessageStartingWith("Not within 10m0s: Expected the nodes to be ready, but found 1 of 3 otherwise");
        sim.recoverNodes("topology.kubernetes.io/zone=a");
        assertThat(sim).eventually(TEN_MINUTES, it -> it.pods("app=web").ready().hasSize(3));
    }

    @Test
    void alwaysSeesADipThatIsOverByTheEnd() {
        assertThat(sim).always(TEN_MINUTES, it -> it.pods().ready().hasSize(3));
        sim.world().after(Duration.ofMinutes(1), () -> sim.delete(sim.pods().get(0)));

        assertThatThrownBy(() -> assertThat(sim)
                        .always(TEN_MINUTES, it -> it.pods().ready().hasSize(3)))
                .hasMessageStartingWith("Not for all of 10m0s: Expected 3 pods (ready), but found 2");
    }

    @Test
    void aNameMayHaveItsNamespaceAndAKindMustExist() {
        sim.apply(Workload.pod("stuck").namespace("ops").nodeSelector("no", "where"));
        sim.runFor(Duration.ofSeconds(10));

        assertThat(sim).pods().named("ops/stuck").hasSize(1);
        assertThat(sim).pods().named("default/stuck").isEmpty();
        EventsAssert warnings = assertThat(sim).events().warnings();
        warnings.about("pod/ops/stuck").hasSize(1).about("pod/stuck").hasSize(1);
        warnings.about("pod/default/stuck").isEmpty();
        assertThatThrownBy(() -> warnings.about("pdo/stuck")).hasMessageContaining("unknown kind \"pdo\"");
    }

    @Test
    void aWorkloadThatIsScaledToZeroHasHadFewerPods() {
        assertThat(sim).availability("deployment/web").neverHadFewerThan(3);
        sim.scale("deployment/web", 0);
        sim.runUntilSettled();

        AvailabilityAssert web = assertThat(sim).availability("deployment/web");
        assertFails(() -> web.hasNoDowntime().neverHadFewerThan(1), "fewer than 1 serving pods, but found 0");

        sim.runFor(TEN_MINUTES);
        sim.scale("deployment/web", 3);
        sim.runUntilSettled();
        AvailabilityAssert back = assertThat(sim).availability("deployment/web");
        assertFails(() -> back.hasServingPods(3).neverHadFewerThan(1), "but found 0");
    }

    @Test
    void aPercentageIsNotTakenForAShare() {
        assertThatThrownBy(() -> assertThat(sim).availability("deployment/web").hasUnservedCpuAtMost(5))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("from 0 to 1");
    }

    @Test
    void aDescriptionReachesTheWorkloadsPods() {
        assertFails(() -> assertThat(sim).as("idle").deployment("web").pods().isEmpty(), "[idle] Expected 0 pods");
    }

    @Test
    void aNameThatTheClusterNeverHadFails() {
        assertFails(
                () -> assertThat(sim).pods().onNode("pol-1").isEmpty(),
                "a node pol-1, but found that there has never been one");
        assertFails(() -> assertThat(sim).pods().inNamespace("defualt").isEmpty(), "a namespace defualt");

        sim.addNodes(NodeGroup.named("spare").size(1).build());
        assertThat(sim).pods().onNode("spare-1").isEmpty();
        sim.delete("node/spare-1");
        assertThat(sim).pods().onNode("spare-1").isEmpty();
        sim.apply("{apiVersion: v1, kind: Namespace, metadata: {name: idle}}");
        assertThat(sim).pods().inNamespace("idle").isEmpty();
    }

    @Test
    void aPodOutsideEveryDomainIsNotSpread() {
        sim.scale("deployment/web", 4);
        sim.runUntilSettled();
        assertFails(() -> assertThat(sim).pods().areSpreadOverZones(1), "{a=1, b=1, c=1}, and 1 without a node");
        assertThat(sim).pods().running().areSpreadOverZones(0);

        sim.apply(
                "{apiVersion: v1, kind: Node, metadata: {name: bare, labels: {kubernetes.io/hostname: bare}}, status: {capacity: {cpu: 4, memory: 8Gi, pods: 9}}}");
        sim.runUntilSettled();
        assertFails(
                () -> assertThat(sim).pods().areReady().areSpreadOverZones(1),
                "and 1 without a node that has that label");
    }

    @Test
    void anObjectThatNeverExistedIsWarnedOf() {
        sim.apply(Workload.pod("gone"));
        sim.delete("pod/gone");
        assertThat(sim).eventually(TEN_MINUTES, it -> it.pods().named("gone").isEmpty());
        assertThat(sim).events().about("pod/gone").warnings().isEmpty();
        assertThat(sim).hasNoWarnings();

        assertThat(sim).pods().named("gnoe").isEmpty();
        assertThat(sim).nodes().named("pol-1").isEmpty();
        assertThat(sim).events().about("deployment/wbe").isEmpty();
        assertThat(String.join("\n", sim.warnings())).contains("pod gnoe", "node pol-1", "deployment wbe");
    }
}
