package io.towtank.scenarios.assertj;

import static io.towtank.scenarios.assertj.SimulationAssert.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.Simulation;
import io.towtank.core.Workload;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.BadInputException;
import java.time.Duration;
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
}
