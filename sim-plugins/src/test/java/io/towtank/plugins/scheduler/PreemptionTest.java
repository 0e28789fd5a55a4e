package io.towtank.plugins.scheduler;

import static io.towtank.plugins.scheduler.Rig.key;
import static io.towtank.plugins.scheduler.Rig.node;
import static io.towtank.plugins.scheduler.Rig.nodes;
import static io.towtank.plugins.scheduler.Rig.pod;
import static io.towtank.plugins.scheduler.Rig.priorities;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.api.Deletion;
import io.towtank.core.journal.Event;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Key;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PreemptionTest {
    private static String running(String name, String node, int cpu, int priority, int startHour) {
        String pod = pod(name, "app: " + name.charAt(0), cpu, "nodeName: " + node + ", priority: " + priority);
        return pod.substring(0, pod.length() - 1) + ", status: {phase: Running, startTime: '2024-12-31T0" + startHour
                + ":00:00Z'}}";
    }

    private static String pending(String name, int cpu, int priority) {
        return pod(name, cpu, "priorityClassName: p" + priority);
    }

    private static String budget(String selector, String status) {
        return "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: b}, spec: {minAvailable: 1,"
                + " selector: "
                + selector + "}, status: {" + status + "}}";
    }

    private static List<String> victims(int cpu, String... cluster) {
        Rig rig = new Rig(priorities(), String.join("\n---\n", cluster), pending("p", cpu, 9));
        return rig.about("p").get(0).victims().stream().map(Key::name).toList();
    }

    @Test
    void saysWhyItCannotHelp() {
        Rig rig = new Rig(
                priorities(), node("small", 1), node("full", 2), running("x", "full", 2, 9, 1), pending("p", 2, 5));

        assertThat(rig.last("p").message())
                .isEqualTo("0/2 nodes are available: 2 Insufficient cpu. no new claims to deallocate, preemption: 0/2"
                        + " nodes are available: 1 No preemption victims found for incoming pod, 1 Preemption is"
                        + " not helpful for scheduling.");
    }

    @Test
    void sparesTheHigherPriorityAndThenTheOlderPod() {
        assertThat(victims(
                        1,
                        node("w", 3),
                        running("recent", "w", 1, 1, 5),
                        running("old", "w", 1, 1, 1),
                        running("high", "w", 1, 2, 9)))
                .containsExactly("recent");
    }

    @Test
    void sparesWhatABudgetCoversButIsNeverStoppedByOne() {
        String cluster = String.join("\n---\n", node("w", 2), running("a1", "w", 1, 1, 1), running("b1", "w", 1, 2, 1));
        String selector = "{matchLabels: {app: a}}";

        assertThat(victims(1, cluster, budget(selector, "disruptionsAllowed: 0")))
                .containsExactly("b1");
        assertThat(victims(2, cluster, budget(selector, "disruptionsAllowed: 0")))
                .containsExactly("b1", "a1");
        assertThat(victims(1, cluster, budget(selector, "disruptionsAllowed: 1")))
                .containsExactly("a1");
        assertThat(victims(
                        1,
                        cluster,
                        budget(selector, "disruptionsAllowed: 0, disruptedPods: {a1: '2024-12-31T23:59:50Z'}")))
                .containsExactly("a1");
        assertThat(victims(1, cluster, budget("{}", "disruptionsAllowed: 1"))).containsExactly("a1");
    }

    @Test
    void picksTheNodeByViolationsTopPrioritySumCountAndStart() {
        String two = nodes(2, 2);
        assertThat(victims(
                        2,
                        two,
                        running("a", "n0", 2, 1, 1),
                        running("b", "n1", 2, 5, 1),
                        budget("{matchLabels: {app: a}}", "disruptionsAllowed: 0")))
                .containsExactly("b");
        assertThat(victims(
                        2, two, running("a", "n0", 1, 1, 1), running("b", "n0", 1, 1, 2), running("c", "n1", 2, 2, 1)))
                .containsExactly("a", "b");
        assertThat(victims(
                        2,
                        two,
                        running("a", "n0", 1, 3, 1),
                        running("b", "n0", 1, 1, 1),
                        running("c", "n1", 1, 3, 5),
                        running("d", "n1", 1, 2, 1)))
                .containsExactly("a", "b");
        assertThat(victims(
                        2,
                        two,
                        running("a", "n0", 1, 3, 5),
                        running("b", "n0", 1, Integer.MIN_VALUE, 1),
                        running("c", "n1", 2, 3, 1)))
                .containsExactly("c");
        assertThat(victims(2, two, running("a", "n0", 2, 1, 1), running("b", "n1", 2, 1, 2)))
                .containsExactly("b");
    }

    @Test
    void looksAtOnlySoManyCandidatesFromARandomStartUnlessAllViolateABudget() {
        String few = Rig.configuration(
                "profiles: [{pluginConfig: [{name: DefaultPreemption, args: {minCandidateNodesAbsolute: 1}}]}]");
        String cluster = String.join(
                "\n---\n",
                priorities(),
                nodes(3, 1),
                running("a1", "n0", 1, 1, 1),
                running("a2", "n1", 1, 1, 1),
                running("b", "n2", 1, 2, 1),
                pending("p", 1, 9));

        assertThat(nominatedOverSeeds(cluster)).containsOnly("n0", "n1");
        assertThat(nominatedOverSeeds(cluster, few)).containsOnly("n0", "n1", "n2");
        assertThat(nominatedOverSeeds(cluster, few, budget("{matchLabels: {app: a}}", "disruptionsAllowed: 0")))
                .containsOnly("n2");
    }

    private static List<String> nominatedOverSeeds(String... documents) {
        return IntStream.range(0, 15)
                .mapToObj(seed -> new Rig(builder -> builder.seed(seed), documents)
                        .about("p")
                        .get(0)
                        .nominated())
                .toList();
    }

    @Test
    void aVictimHoldsItsRoomUntilItIsGoneAndThePreemptorWaitsForIt() {
        Rig rig = new Rig(
                priorities(),
                node("w", 2),
                node("m", 1),
                running("v", "w", 2, 1, 1),
                running("x", "m", 1, 9, 1),
                pending("p", 2, 5));
        Condition target = rig.get("v").status().conditions().get(Condition.DISRUPTION_TARGET);
        assertThat(target.reason()).isEqualTo("PreemptionByScheduler");
        assertThat(target.message()).isEqualTo("default-scheduler: preempting to accommodate a higher priority pod");
        assertThat(rig.get("v").meta().deletionGraceSeconds()).isEqualTo(30);
        assertThat(rig.sim.events())
                .map(Event::message)
                .contains("Preempted by pod " + rig.get("p").uid() + " on node w");

        rig.delete("x", 0);
        assertThat(rig.last("p").message())
                .endsWith("preemption: not eligible due to a terminating pod on the nominated node.");
        rig.sim.server().delete(key("v"), Deletion.DEFAULT.withGraceSeconds(0));
        rig.apply(node("roomier", 64));

        assertThat(rig.nodeOf("p")).isEqualTo("w");
        assertThat(rig.last("p").scores()).isEmpty();
        assertThat(rig.get("p").status().nominatedNodeName()).isEqualTo("w");
    }

    @Test
    void aNominatedPodHoldsItsRoomAgainstEqualAndLowerPriorityOnly() {
        Rig rig = new Rig(priorities(), node("w", 4), running("v", "w", 3, 1, 1), pending("p", 4, 5));

        rig.apply(pending("equal", 1, 5), pending("lower", 1, 1));
        rig.apply(pending("higher", 1, 6));

        assertThat(List.of(rig.nodeOf("equal"), rig.nodeOf("lower"), rig.nodeOf("higher")))
                .containsExactly("", "", "w");
    }

    @Test
    void thePreemptorWakesWhenItsLastVictimIsNotTheOneThatItWasRefusedFor() {
        String port = "image: i, ports: [{containerPort: 80, hostPort: 80}]";
        String quick = "terminationGracePeriodSeconds: 0, nodeName: w, priorityClassName: p";
        Rig rig = new Rig(
                priorities(),
                node("w", 2),
                pod("listens", 1, quick + 2).replace("image: i", port),
                pod("computes", 1, quick + 1),
                pending("p", 2, 5).replace("image: i", port));

        assertThat(rig.nodeOf("p")).isEqualTo("w");
    }

    @Test
    void scoresIgnoreANominatedPod() {
        Rig rig = new Rig(
                priorities(),
                node("w", 4),
                node("m", 4),
                running("v", "w", 2, 1, 1),
                running("x", "m", 2, 9, 1),
                pending("p", 4, 5));

        rig.apply(pending("higher", 1, 6));

        assertThat(rig.last("higher").scores().get("w"))
                .isEqualTo(rig.last("higher").scores().get("m"));
    }

    @Test
    void aHigherPreemptorClearsTheNominationAndSoWakesThePod() {
        Rig rig = new Rig(priorities(), node("w", 2), running("v", "w", 2, 1, 1), pending("p", 2, 5));

        rig.apply(pending("higher", 2, 6));

        assertThat(rig.get("higher").status().nominatedNodeName()).isEqualTo("w");
        assertThat(rig.get("p").status().nominatedNodeName()).isEmpty();
        assertThat(rig.about("p")).hasSize(2);
    }
}
