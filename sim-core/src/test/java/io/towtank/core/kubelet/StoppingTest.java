package io.towtank.core.kubelet;

import static io.towtank.core.kubelet.Rig.NODE;
import static io.towtank.core.kubelet.Rig.pod;
import static io.towtank.core.kubelet.Rig.requests;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.api.Deletion;
import io.towtank.core.model.ContainerState.Terminated;
import io.towtank.core.model.ContainerState.Waiting;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Times;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How long a pod takes to stop, and what it says then. */
class StoppingTest {
    /** The pod stays in the API after its end, so that its last status can be read. */
    private static Rig deletedAtTen(String pod) {
        Rig rig = new Rig(pod.replace("metadata: {", "metadata: {finalizers: [example.com/keep], "), NODE);
        rig.until(10).delete("p");
        return rig.until(100);
    }

    private static String exit(Rig rig) {
        Terminated end = (Terminated) rig.state("p");
        return end.exitCode() + " at " + rig.second(end.finishedAt());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        sleep: {seconds: 5}                        | 15s   | 0 at 30
        sleep: {seconds: 5}                        | 16s   | 137 at 30
        sleep: {seconds: 19}                       | never | 137 at 31
        exec: {command: [sleep, '7']}              | 1s    | 0 at 18
        exec: {command: [/bin/sh, -c, 'sleep 60']} | 1s    | 0 at 31
        exec: {command: [/bin/sh, -c, 'sleep 60']} | 3s    | 137 at 32
        """)
    void theHookComesOutOfTheGracePeriodButTwoSecondsAreAlwaysLeft(String hook, String stopAfter, String exit) {
        Rig rig = deletedAtTen(pod(
                "p",
                "towtank/stop-after: " + stopAfter,
                "lifecycle: {preStop: {" + hook + "}}",
                "terminationGracePeriodSeconds: 20"));

        assertThat(exit(rig)).isEqualTo(exit);
        assertThat(rig.sim.warnings()).isEmpty();
    }

    @Test
    void aHookThatIsNoSleepEarnsAWarningUnlessTheStopsTimeIsGiven() {
        String hook = "lifecycle: {preStop: {exec: {command: [drain]}}}";

        assertThat(deletedAtTen(pod("p", "", hook, "")).sim.warnings())
                .singleElement()
                .asString()
                .contains("preStop");
        assertThat(deletedAtTen(pod("p", "towtank/stop-after: 5s", hook, ""))
                        .sim
                        .warnings())
                .isEmpty();
    }

    @Test
    void aPodThatIsDeletedInACrashLoopEndsWithItsLastExit() {
        Rig rig = deletedAtTen(pod("p", "towtank/run-for: 1s, towtank/exit-code: '3'", "", ""));

        assertThat(exit(rig)).isEqualTo("3 at 2");
        assertThat(rig.get("p").phase()).isEqualTo(Phase.FAILED);
        assertThat(rig.events("Started")).hasSize(2);
    }

    @Test
    void aContainerThatNeverRanEndsUnknownUnlessItsPodWasNeverInitialized() {
        Rig pulling = deletedAtTen(pod("p", "towtank/image-pull: fails", "", ""));
        Rig initializing =
                deletedAtTen(pod("p", "towtank/run-for.setup: 1h", "", "initContainers: [{name: setup, image: a}]"));

        assertThat(pulling.state("p"))
                .isEqualTo(new Terminated(
                        137,
                        "ContainerStatusUnknown",
                        "The container could not be located when the pod was terminated",
                        Times.NEVER,
                        Times.NEVER));
        assertThat(initializing.state("p")).isEqualTo(new Waiting("PodInitializing", ""));
    }

    @Test
    void aDeadlineCanBeShortenedAndMakesThePodUnreadyWhileItStops() {
        Function<Integer, String> until =
                seconds -> pod("p", "towtank/stop-after: 5s", "", "activeDeadlineSeconds: " + seconds);
        Rig rig = new Rig(until.apply(22), NODE).until(10);
        rig.sim.apply(until.apply(20));

        assertThat(rig.until(21).get("p").isReady()).isFalse();
        rig.sim.apply(until.apply(20).replace("app: web", "app: other"));
        assertThat(rig.until(60).timeline("DeadlineExceeded")).containsExactly("20 deadline");
        assertThat(exit(rig)).isEqualTo("0 at 25");
        assertThat(rig.get("p").status().reason()).isEqualTo("DeadlineExceeded");
    }

    @Test
    void aSecondDeletionDoesNotHurryAStopButAForcedOneFreesTheRoomAtOnce() {
        Rig rig = new Rig(pod("p", "towtank/stop-after: never", requests("cpu: 2"), ""), NODE).until(10);
        rig.delete("p");
        rig.until(11).sim.server().delete(Kind.POD.key("p"), Deletion.DEFAULT.withGraceSeconds(1));
        rig.until(20).sim.apply(pod("early", "", requests("cpu: 2"), ""));
        rig.until(21).sim.server().delete(Kind.POD.key("p"), Deletion.DEFAULT.withGraceSeconds(0));
        rig.sim.apply(pod("late", "", requests("cpu: 2"), ""));

        assertThat(rig.until(22).get("early").status().reason()).isEqualTo("OutOfcpu");
        assertThat(rig.get("late").isReady()).isTrue();
    }

    @Test
    void aPodThatSomebodyElseMarksFailedIsStoppedAndKeepsThatStatus() {
        Rig rig = new Rig(pod("p"), NODE).until(10);
        rig.sim.server().patch(rig.get("p"), pod -> pod.withStatus(pod.status().withPhase(Phase.FAILED)));

        assertThat(rig.until(11).timeline("Killing")).containsExactly("10 main");
        assertThat(rig.get("p").phase()).isEqualTo(Phase.FAILED);
    }

    @Test
    void aStoppingPodGivesUpItsLoadAndSoDoesOneOnALostNode() {
        String elsewhere = pod("lost").replace("n-1", "n-2") + pod("deleted").replace("n-1", "n-3");
        Rig rig = new Rig(
                        pod("stays") + pod("stops", "towtank/stop-after: never", "", "") + elsewhere,
                        NodeGroup.named("n").size(3).build(),
                        Behaviour.of("app=web").totalCpu("1200m"))
                .until(1);
        rig.delete("stops");
        assertThat(rig.until(2).usage("stays").cpu()).isEqualTo(400);

        rig.machines().fail("n-2");
        assertThat(rig.until(3).usage("stays").cpu()).isEqualTo(600);

        rig.sim.server().delete(Kind.NODE.key("n-3"), Deletion.DEFAULT);
        assertThat(rig.until(4).usage("stays").cpu()).isEqualTo(1200);

        rig.machines().recover("n-2");
        rig.delete("deleted");
        assertThat(rig.until(5).usage("stays").cpu()).isEqualTo(600);
        assertThat(rig.has("deleted")).isTrue();
    }

    @Test
    void aPodIsUnreadyOnceItsMainContainerHasExitedThoughASidecarLingers() {
        Rig rig = new Rig(
                pod(
                        "p",
                        "towtank/stop-after.main: 2s, towtank/stop-after.side: never",
                        "",
                        "initContainers: [{name: side, image: a, restartPolicy: Always}]"),
                NODE);
        rig.until(10).delete("p");

        assertThat(rig.until(11).get("p").isReady()).isTrue();
        assertThat(rig.until(12).get("p").isReady()).isFalse();
    }
}
