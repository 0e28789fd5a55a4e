package io.towtank.core.kubelet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.fabric8.kubernetes.api.model.PodBuilder;
import io.towtank.core.Simulation;
import io.towtank.core.kubelet.Cloud.Answer;
import io.towtank.core.kubelet.Cloud.Instance;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Node;
import io.towtank.core.model.Taint;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class CloudTest {
    private static final NodeGroup POOL = NodeGroup.named("n")
            .size(1)
            .maxSize(5)
            .zones("a", "b")
            .price(2)
            .provisioning(Duration.ofMinutes(1))
            .staticPod(new PodBuilder()
                    .withNewMetadata()
                    .withName("agent")
                    .endMetadata()
                    .withNewSpec()
                    .addNewContainer()
                    .withName("main")
                    .withImage("agent")
                    .endContainer()
                    .endSpec()
                    .build())
            .build();

    private final Rig rig = new Rig("", POOL);
    private final Cloud cloud = rig.sim.service(Cloud.class);

    @Test
    void theFirstNodesAreReadyAtTimeZeroWithTheirStaticPods() {
        String digest = rig.sim.digest();

        assertThat(rig.node("n-1").isReady()).isTrue();
        assertThat(rig.get("agent-n-1").status().containers()).singleElement().matches(status -> status.ready());
        assertThat(rig.until(60).sim.digest()).isEqualTo(digest);
        assertThat(cloud.template("n").allocatable()).isEqualTo(rig.node("n-1").allocatable());
        assertThat(cloud.staticPods("n")).hasSize(1);
    }

    @Test
    void aNewNodeRegistersNotReadyAndIsReadyAfterItsProvisioningTime() {
        Simulation sim = Simulation.builder().components("kubelet").with(POOL).build();
        sim.service(Cloud.class).request("n", 1);

        sim.runUntil(() -> sim.server().list(Kind.NODE).size() == 2, Duration.ofMinutes(1));
        Node fresh = sim.server().list(Kind.NODE).get(1);
        assertThat(fresh.isReady()).isFalse();
        assertThat(fresh.taints()).map(Taint::key).containsExactly(Taint.NOT_READY);
        assertThat(fresh.labels().get(Labels.ZONE)).isEqualTo("b");

        sim.runUntil(() -> sim.server().list(Kind.NODE).get(1).isReady(), Duration.ofMinutes(1));
        assertThat(sim.elapsed()).hasMinutes(1);
        sim.runUntilSettled();
        assertThat(sim.pod("agent-n-2").getStatus().getPhase()).isEqualTo("Running");
        assertThat(sim.server().list(Kind.NODE).get(1).taints()).isEmpty();
    }

    @Test
    void aStockoutRefusesAGroupOrPassesOverAZoneUntilItEnds() {
        cloud.add(Stockout.ofNodeGroup("n").lasting(Duration.ofMinutes(1)));
        cloud.add(Stockout.ofZone("b").lasting(Duration.ofHours(1)));
        assertThat(cloud.request("n", 1)).isEqualTo(Answer.OUT_OF_STOCK);

        rig.until(60);
        assertThat(cloud.request("n", 5)).isEqualTo(Answer.ABOVE_MAX_SIZE);
        assertThat(cloud.request("n", 2)).isEqualTo(Answer.ACCEPTED);
        assertThat(cloud.instances("n")).map(Instance::zone).containsExactly("a", "a", "a");
    }

    @Test
    void aGroupThatIsRefusedLeavesNothingBehind() {
        NodeGroup bad = NodeGroup.named("more").label("not a key", "x").build();

        assertThatThrownBy(() -> cloud.add(bad)).hasMessageContaining("not a key");

        assertThat(cloud.groups()).map(NodeGroup::name).doesNotContain("more");
    }

    @Test
    void aStockoutOfOneGroupInOneZoneSparesTheOthers() {
        cloud.add(NodeGroup.named("other").size(0).maxSize(1).zones("a").build());
        cloud.add(Stockout.ofNodeGroup("n").inZone("a"));

        cloud.request("n", 2);

        assertThat(cloud.instances("n").subList(1, 3))
                .noneMatch(machine -> machine.zone().equals("a"));
        assertThat(cloud.request("other", 1)).isEqualTo(Answer.ACCEPTED);
    }

    @Test
    void aSilentStockoutAcceptsAndNeverDeliversOrCharges() {
        cloud.add(Stockout.ofNodeGroup("n").lasting(Duration.ofMinutes(1)).silently());
        assertThat(cloud.request("n", 2)).isEqualTo(Answer.ACCEPTED);

        assertThat(rig.until(3600).sim.server().list(Kind.NODE)).hasSize(1);
        assertThat(cloud.targetSize("n")).isEqualTo(3);
        assertThat(cloud.nodeHours("n")).isEqualTo(1);
        cloud.delete("n-2");
        cloud.delete("n-3");
        assertThat(cloud.targetSize("n")).isEqualTo(1);
    }

    @Test
    void aNodeIsPaidForFromItsRequestUntilItsDeletion() {
        rig.until(1800);
        cloud.request("n", 1);
        rig.until(3600);
        cloud.delete("n-1");
        rig.until(7200);

        assertThat(rig.sim.server().list(Kind.NODE)).map(Node::name).containsExactly("n-2");
        assertThat(cloud.cost("n")).isCloseTo(2 * (1 + 1.5), within(1e-9));
    }

    @Test
    void aGivenNodeWithTheLabelComesOnTopAndKeepsItsName() {
        Rig mixed =
                new Rig("{apiVersion: v1, kind: Node, metadata: {name: n-1, labels: {towtank/node-group: 'n'}}}", POOL);

        assertThat(mixed.sim.service(Cloud.class).instances("n"))
                .map(Instance::name)
                .containsOnly("n-1", "n-2");
    }

    @Test
    void mistakesAreNamed() {
        assertThatThrownBy(() -> NodeGroup.named("n").minSize(3).maxSize(2).build())
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("below the minSize");
        assertThatThrownBy(() -> new Rig("", POOL, POOL)).hasMessageContaining("a node group named n already");
        assertThatThrownBy(() -> cloud.request("pool", 1)).hasMessageContaining("unknown node group");
    }
}
