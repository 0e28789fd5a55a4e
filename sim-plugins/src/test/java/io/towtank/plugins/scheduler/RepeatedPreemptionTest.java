package io.towtank.plugins.scheduler;

import static io.towtank.plugins.scheduler.Rig.configuration;
import static io.towtank.plugins.scheduler.Rig.node;
import static io.towtank.plugins.scheduler.Rig.nodes;
import static io.towtank.plugins.scheduler.Rig.pod;
import static io.towtank.plugins.scheduler.Rig.priorities;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.actor.Latencies;
import io.towtank.core.api.Deletion;
import io.towtank.core.engine.Range;
import io.towtank.core.engine.Timing;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.core.scheduler.Permit;
import io.towtank.core.scheduler.PermitPlugin;
import io.towtank.core.scheduler.PluginFactory;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Preemption in a cluster that changes between attempts, or during one. */
class RepeatedPreemptionTest {
    private static final String HIGH = "priorityClassName: p5";
    private static final Timing SLOW_CALLS =
            Timing.instant().with(Latencies.API_CALL, new Range(Times.SECOND, Times.SECOND));

    private static List<String> victims(Rig rig, String pod) {
        return rig.about(pod).stream()
                .flatMap(decision -> decision.victims().stream())
                .map(Key::name)
                .toList();
    }

    @Test
    void likePreemptorsEachSeeWhatTheOthersHaveTaken() {
        Rig rig = new Rig(
                priorities(),
                nodes(2, 1),
                pod("a", 1, "nodeName: n0"),
                pod("b", 1, "nodeName: n1, priorityClassName: p1"),
                pod("first", 1, HIGH),
                pod("second", 1, HIGH),
                pod("third", 1, HIGH));
        assertThat(victims(rig, "first")).containsExactly("a");
        assertThat(victims(rig, "second")).containsExactly("b");
        assertThat(victims(rig, "third")).isEmpty();

        rig.apply(node("late", 1), pod("c", 1, "nodeName: late"));
        assertThat(victims(rig, "third")).containsExactly("c");
    }

    @Test
    void aBudgetThatIsGoneProtectsNoLonger() {
        Rig rig = new Rig(
                priorities(),
                nodes(3, 1),
                pod("a", "app: web", 1, "nodeName: n0"),
                pod("b", 1, "nodeName: n1, priorityClassName: p1"),
                pod("c", 1, "nodeName: n2, priorityClassName: p2"),
                "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web}, spec: {minAvailable: 1,"
                        + " selector: {matchLabels: {app: web}}}, status: {disruptionsAllowed: 0}}",
                pod("first", 1, HIGH));
        rig.sim.server().delete(Kind.POD_DISRUPTION_BUDGET.key("default", "web"), Deletion.DEFAULT);
        rig.apply(pod("second", 1, HIGH));

        assertThat(victims(rig, "first")).containsExactly("b");
        assertThat(victims(rig, "second")).containsExactly("a");
    }

    @Test
    void aPreemptorThatLosesItsRoomToAHigherPodPreemptsAgain() {
        Rig rig = new Rig(
                priorities(),
                nodes(2, 1),
                pod("a", 1, "nodeName: n0"),
                pod("b", 1, "nodeName: n1, priorityClassName: p1"),
                pod("p", 1, HIGH));
        rig.apply(pod("higher", 1, "nodeName: n0, priorityClassName: p9"));
        rig.delete("a", 0);

        assertThat(rig.get("b").isTerminating()).isTrue();
        assertThat(rig.get("p").status().nominatedNodeName()).isEqualTo("n1");
    }

    @Test
    void aPreemptorIsNotTriedWhileItsFirstVictimsAreBeingDeleted() {
        Rig rig = new Rig(
                builder -> builder.timing(SLOW_CALLS),
                priorities(),
                node("w", 2),
                pod("a", 1, "nodeName: w"),
                pod("b", 1, "nodeName: w"),
                pod("p", 2, HIGH));
        rig.apply(node("big", 9), pod("other", 1, ""));
        rig.run(1500);
        assertThat(rig.order()).containsExactly("p", "other");

        rig.run(10_000);
        rig.delete("a", 0);
        rig.run(10_000);
        assertThat(rig.nodeOf("p")).isEqualTo("big");
    }

    @Test
    void aVictimThatOnlyWaitsForAPermitIsRejectedAndNotDeleted() {
        PermitPlugin holds =
                (pod, node) -> pod.name().equals("p") ? Permit.allow() : Permit.waitAtMost(Duration.ofMinutes(1));
        Rig rig = new Rig(
                builder -> builder.with(PluginFactory.of("Holds", handle -> holds)),
                priorities(),
                node("w", 3),
                pod("spared", 1, "priorityClassName: p9"),
                pod("a", 1, ""),
                pod("b", 1, ""));
        rig.apply(pod("p", 2, HIGH));

        assertThat(rig.nodeOf("p")).isEqualTo("w");
        assertThat(List.of(rig.get("a"), rig.get("b"))).noneMatch(Pod::isTerminating);
        assertThat(rig.sim.events())
                .filteredOn(event -> event.reason().equals("Preempted"))
                .allMatch(event -> event.message()
                        .equals("Preempted by pod " + rig.get("p").uid() + " on node w"))
                .map(event -> event.about().name())
                .containsExactlyInAnyOrder("a", "b");
        assertThat(rig.about("spared")).hasSize(1);
    }

    @Test
    void thePercentageOfCandidatesIsOfTheNodesOnWhichPreemptionMayHelp() {
        Function<Integer, Set<String>> nominated = percentage -> IntStream.range(0, 12)
                .mapToObj(seed -> new Rig(
                                builder -> builder.seed(seed),
                                configuration("profiles: [{pluginConfig: [{name: DefaultPreemption, args:"
                                        + " {minCandidateNodesAbsolute: 0, minCandidateNodesPercentage: " + percentage
                                        + "}}]}]"),
                                priorities(),
                                nodes(2, 1),
                                node("small", 0),
                                pod("a", 1, "nodeName: n0"),
                                pod("b", 1, "nodeName: n1, priorityClassName: p1"),
                                pod("p", 1, HIGH))
                        .about("p")
                        .get(0)
                        .nominated())
                .collect(Collectors.toSet());

        assertThat(nominated.apply(100)).containsOnly("n0");
        assertThat(nominated.apply(99)).containsOnly("n0", "n1");
    }
}
