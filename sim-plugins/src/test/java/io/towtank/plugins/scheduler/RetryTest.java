package io.towtank.plugins.scheduler;

import static io.towtank.plugins.scheduler.Rig.configuration;
import static io.towtank.plugins.scheduler.Rig.key;
import static io.towtank.plugins.scheduler.Rig.node;
import static io.towtank.plugins.scheduler.Rig.pod;
import static io.towtank.plugins.scheduler.Rig.priorities;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.SimulationBuilder;
import io.towtank.core.actor.Latencies;
import io.towtank.core.api.Deletion;
import io.towtank.core.engine.Range;
import io.towtank.core.engine.Timing;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.core.scheduler.FilterPlugin;
import io.towtank.core.scheduler.Filtering;
import io.towtank.core.scheduler.Handle;
import io.towtank.core.scheduler.Hints;
import io.towtank.core.scheduler.Permit;
import io.towtank.core.scheduler.PermitPlugin;
import io.towtank.core.scheduler.PluginFactory;
import io.towtank.core.scheduler.QueueSortPlugin;
import io.towtank.core.scheduler.Rejection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** When, and in which order, the queue tries pods again. */
class RetryTest {
    private static final String SETTINGS = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}";

    /** Refuses every node, and has only the hints that it is given. */
    private static UnaryOperator<SimulationBuilder> refusing(Consumer<Hints> given) {
        return builder -> builder.with(PluginFactory.of("Refuses", handle -> new FilterPlugin() {
            @Override
            public Filtering prepareFilter(Pod pod) {
                return Filtering.by(node -> Rejection.unresolvable("node(s) were refused"));
            }

            @Override
            public void hints(Hints hints) {
                given.accept(hints);
            }
        }));
    }

    private static List<String> orderAfterFailures(long millisApart) {
        Rig rig = new Rig(priorities(), node("w", 1), pod("low", 2, ""));
        rig.run(millisApart);
        rig.apply(pod("high", 2, "priorityClassName: p1"));
        rig.decisions.clear();
        rig.apply(node("big", 9));
        return rig.order();
    }

    @Test
    void theEarlierBackOffGoesFirstAndWithinOneSecondTheHigherPriority() {
        assertThat(orderAfterFailures(999)).containsExactly("high", "low");
        assertThat(orderAfterFailures(1000)).containsExactly("low", "high");
    }

    private static List<String> orderAfterThreeRejections(long millis) {
        Rig rig = new Rig(priorities(), node("w", 1), pod("old", 2, "priorityClassName: p1"));
        rig.apply(node("a", 2, "", "unschedulable: true"));
        rig.apply(node("b", 2, "", "unschedulable: true"));
        assertThat(rig.attempts("old")).containsExactly(0L, 0L, 0L);
        rig.run(millis);
        rig.decisions.clear();
        rig.apply(node("big", 9), pod("new", 1, ""));
        return rig.order();
    }

    @Test
    void eachRejectionDoublesTheTimeForWhichAPodYields() {
        assertThat(orderAfterThreeRejections(4999)).containsExactly("new", "old");
        assertThat(orderAfterThreeRejections(5000)).containsExactly("old", "new");
    }

    @Test
    void aBusySchedulerTakesAPodAsSoonAsItsBackOffHasEnded() {
        Timing slow = Timing.instant().with(Latencies.SCHEDULING_CYCLE, new Range(Times.SECOND, Times.SECOND));
        Rig rig = new Rig(
                builder -> builder.timing(slow), priorities(), node("w", 1), pod("old", 2, "priorityClassName: p1"));
        rig.run(1500);
        rig.apply(node("big", 9), pod("a", 1, ""), pod("b", 1, ""), pod("c", 1, ""));
        rig.run(5000);

        assertThat(rig.order()).containsExactly("old", "a", "old", "b", "c");
    }

    @Test
    void podsWithoutNodesBackOffEachByItself() {
        Rig rig = new Rig(configuration("podInitialBackoffSeconds: 3, podMaxBackoffSeconds: 5"), pod("a", 1, ""));
        rig.run(1000);
        rig.apply(pod("b", 1, ""));
        rig.run(10_000);

        assertThat(rig.attempts("a")).containsExactly(0L, 4000L, 10_000L);
        assertThat(rig.attempts("b")).containsExactly(1000L, 5000L, 11_000L);
    }

    @Test
    void eachParkedPodIsRetriedOnlyAfterMoreThanItsOwnFiveMinutes() {
        Rig rig = new Rig(node("w", 1), pod("a", 2, ""));
        rig.run(29_999);
        rig.apply(pod("b", 2, ""));
        rig.run(1);
        rig.apply(pod("c", 2, ""));
        rig.run(100_000);
        rig.apply(pod("d", 2, ""));
        rig.run(400_000);

        assertThat(rig.attempts("a")).containsExactly(0L, 330_000L);
        assertThat(rig.attempts("b")).containsExactly(29_999L, 330_000L);
        assertThat(rig.attempts("c")).containsExactly(30_000L, 360_000L);
        assertThat(rig.attempts("d")).containsExactly(130_000L, 450_000L);
    }

    @Test
    void theEarliestTimeHintWakesAPodOnceOnTheNextHalfMinute() {
        long start = new Rig().sim.world().startTime();
        Rig rig = new Rig(
                refusing(hints -> {
                    hints.onTime(pod -> start + 100 * Times.SECOND);
                    hints.onTime(pod -> start + 40 * Times.SECOND);
                    hints.onTime(pod -> start + 60 * Times.SECOND);
                    hints.on(Kind.CONFIG_MAP, (before, after) -> Hints.ALL);
                }),
                node("w", 1),
                pod("p", 1, ""),
                pod("gone", 1, ""));
        rig.run(10_000);
        rig.apply(SETTINGS);
        rig.apply(pod("p", "new: label", 1, ""));
        rig.delete("gone", 0);
        rig.run(200_000);

        assertThat(rig.attempts("p")).containsExactly(0L, 10_000L, 60_000L, 120_000L);
        assertThat(rig.attempts("gone")).containsExactly(0L, 10_000L);
    }

    @Test
    void aHintSeesTheLabelsThatAParkedPodHasNow() {
        Rig rig = new Rig(
                refusing(hints -> hints.on(
                        Kind.CONFIG_MAP, (before, after) -> pod -> pod.labels().has("wakes"))),
                node("w", 1),
                pod("gains", "", 1, ""),
                pod("stays", "", 1, ""),
                pod("loses", "wakes: 'yes'", 1, ""));
        rig.apply(pod("gains", "wakes: 'yes'", 1, ""), pod("loses", "", 1, ""));
        assertThat(rig.order()).containsExactly("gains", "stays", "loses");

        rig.apply(SETTINGS);
        assertThat(rig.order()).containsExactly("gains", "stays", "loses", "gains");
    }

    @Test
    void aQueueSortPluginSeesTheLabelsThatAQueuedPodHasNow() {
        QueueSortPlugin urgentFirst = (first, second) -> Boolean.compare(
                second.pod().labels().has("urgent"), first.pod().labels().has("urgent"));
        Timing slow = Timing.instant().with(Latencies.SCHEDULING_CYCLE, new Range(Times.SECOND, Times.SECOND));
        Rig rig = new Rig(
                builder -> builder.timing(slow).with(PluginFactory.of("PrioritySort", handle -> urgentFirst)),
                node("w", 9),
                pod("a", 1, ""),
                pod("b", 1, ""),
                pod("c", 1, ""));
        rig.apply(pod("c", "urgent: 'yes'", 1, ""));
        rig.run(5000);

        assertThat(rig.order()).containsExactly("c", "a", "b");
    }

    private static UnaryOperator<SimulationBuilder> spy(List<Handle> handles) {
        PermitPlugin holds = (pod, node) -> Permit.waitAtMost(Duration.ofMinutes(1));
        return builder -> builder.with(PluginFactory.of("Holds", handle -> {
            handles.add(handle);
            return holds;
        }));
    }

    @Test
    void activatingTriesAParkedOrBackedOffPodButNotOneThatWaitsForAPermit() {
        List<Handle> handles = new ArrayList<>();
        Rig rig = new Rig(spy(handles), pod("waits", 1, ""), pod("parks", 2, ""));
        rig.apply(node("w", 1));
        for (int round = 0; round < 2; round++) {
            rig.run(100);
            handles.get(0).activate(rig.get("waits"));
            handles.get(0).activate(rig.get("parks"));
            rig.run(0);
        }
        rig.run(10_000);
        assertThat(rig.attempts("waits")).containsExactly(0L, 100L);
        assertThat(rig.attempts("parks")).containsExactly(0L, 100L, 200L);

        rig.delete("parks", 0);
        rig.apply(node("big", 9));
        assertThat(rig.about("parks")).hasSize(3);
    }

    @Test
    void aPodThatBacksOffIsStillTriedWhenTheOneBeforeItIsParked() {
        Rig rig = new Rig(pod("big", 2, ""));
        rig.run(1000);
        rig.apply(pod("small", 1, ""));
        rig.apply(node("w", 1));
        rig.sim.runUntilSettled();

        assertThat(rig.attempts("small")).containsExactly(1000L, 3000L);
    }

    @Test
    void aTimeHintIsAskedAgainWhenThePodChangesAndEitherOfTwoHintsWakesIt() {
        long start = new Rig().sim.world().startTime();
        Rig rig = new Rig(
                refusing(hints -> {
                    hints.onTime(pod -> pod.labels().has("due") ? start + 20 * Times.SECOND : Times.NEVER);
                    hints.on(Kind.CONFIG_MAP, (before, after) -> pod -> after != null);
                    hints.on(Kind.CONFIG_MAP, (before, after) -> pod -> after == null);
                }),
                node("w", 1),
                pod("p", 1, ""));
        rig.apply(pod("p", "due: 'yes'", 1, ""));
        rig.run(40_000);
        rig.apply(SETTINGS);
        rig.run(1000);
        rig.sim.server().delete(Kind.CONFIG_MAP.key("default", "settings"), Deletion.DEFAULT);
        rig.run(0);

        assertThat(rig.attempts("p")).containsExactly(0L, 30_000L, 40_000L, 41_000L);
    }

    @Test
    void withoutHintsAPlacedPodsLabelsAreAReasonToRetryButItsStatusIsNot() {
        Rig rig = new Rig(
                builder -> builder.with(PluginFactory.filter("Never", (pod, node) -> false)),
                node("w", 9),
                pod("x", 1, "nodeName: w"),
                pod("p", 1, ""));
        rig.sim.server().patch(key("x"), pod -> pod.withStatus(pod.status().withPhase(Phase.RUNNING)));
        rig.run(1000);
        rig.apply(pod("x", "new: label", 1, "nodeName: w"));

        assertThat(rig.attempts("p")).containsExactly(0L, 1000L);
    }

    @Test
    void aBindCallThatIsRefusedIsToldAndFreesTheRoom() {
        Rig rig = new Rig(
                builder -> builder.timing(Timing.instant()
                        .with(Latencies.API_CALL, Duration.ofSeconds(1))
                        .with(Latencies.WATCH, Duration.ofSeconds(2))),
                Rig.node("w", 1),
                Rig.node("away", 0),
                Rig.pod("p", 1, ""),
                Rig.pod("next", 1, ""));
        assertThat(rig.last("p").node()).isEqualTo("w");
        assertThat(rig.last("next").node()).isNull();

        rig.sim.server().bind(rig.get("p"), "away");
        rig.run(1500);

        assertThat(rig.sim.events())
                .anyMatch(event -> event.about().name().equals("p")
                        && event.message().startsWith("running Bind plugin \"DefaultBinder\": ")
                        && event.message().endsWith("is already assigned to node \"away\""));
        rig.run(20_000);
        assertThat(rig.nodeOf("next")).isEqualTo("w");
    }
}
