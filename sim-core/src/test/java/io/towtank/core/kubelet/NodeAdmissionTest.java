package io.towtank.core.kubelet;

import static io.towtank.core.kubelet.Rig.pod;
import static io.towtank.core.kubelet.Rig.requests;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.api.Deletion;
import io.towtank.core.journal.Note;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which pods a kubelet takes, and which it stops for a critical one. */
class NodeAdmissionTest {
    private static final NodeGroup SMALL = NodeGroup.named("n")
            .allocatable(Map.of("cpu", "4", "memory", "4000M", "ephemeral-storage", "4000", "example.com/gpu", "1"))
            .build();
    private static final String CRITICAL = "priorityClassName: system-cluster-critical";

    private static String limits(String resources) {
        return "resources: {limits: {" + resources + "}}";
    }

    private static List<String> preempted(Rig rig) {
        return rig.events("Preempting").stream()
                .map(event -> event.about().name())
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        ephemeral-storage: 4001, example.com/gpu: 2 | OutOfephemeral-storage
        example.com/gpu: 2                          | OutOfexample.com/gpu
        cpu: 1, hugepages-2Mi: 2Mi                  | OutOfhugepages-2Mi
        ephemeral-storage: 4000, example.com/gpu: 1 | ''
        example.com/licence: 1                      | ''
        """)
    void everyResourceCountsButAnExtendedOneThatTheNodeLacks(String resources, String reason) {
        Rig rig = new Rig(pod("p", "", limits(resources), ""), SMALL).until(1);

        assertThat(rig.get("p").status().reason()).isEqualTo(reason);
    }

    @Test
    void aNodeThatHasShrunkStillTakesAPodThatAsksForNothing() {
        Rig rig = new Rig(pod("big", "", requests("cpu: 4"), ""), SMALL).until(1);
        rig.setAllocatable("n-1", "cpu", "1");
        rig.until(2).sim.apply(pod("p"));

        assertThat(rig.until(3).get("p").isReady()).isTrue();
    }

    @Test
    void podsThatArriveTogetherAreTakenOldestFirst() {
        Rig rig = new Rig(pod("old", "", requests("cpu: 4"), "").replace("nodeName: n-1, ", ""), SMALL).until(5);
        rig.sim.apply(pod("young", "", requests("cpu: 4"), ""));
        rig.sim.server().bind(rig.get("old"), "n-1");

        assertThat(rig.until(6).get("old").isReady()).isTrue();
        assertThat(rig.get("young").status().reason()).isEqualTo("OutOfcpu");
    }

    @Test
    void onlyWhatIsShortIsReclaimedAndTheNearestPodGoes() {
        Rig rig = new Rig(
                        pod("cpu", "", requests("cpu: 1, memory: 100M"), "")
                                + pod("memory", "", requests("cpu: 100m, memory: 1000M"), "")
                                + pod("both", "", requests("cpu: 600m, memory: 600M"), "")
                                + pod("rest", "", requests("cpu: 400m, memory: 400M"), ""),
                        SMALL)
                .until(1);
        // 1000m and 1000M are short. The squares of the shares left are 0.81, 0.81, 0.32 and 0.72.
        rig.sim.apply(pod("p", "", requests("cpu: 2900m, memory: 2900M"), CRITICAL));

        assertThat(preempted(rig.until(2))).containsExactlyInAnyOrder("both", "rest");
        assertThat(rig.get("p").isReady()).isTrue();
    }

    @Test
    void aCriticalPodYieldsOnlyToAHigherOne() {
        Rig rig = new Rig(pod("first", "", requests("cpu: 4"), CRITICAL), SMALL).until(1);
        rig.sim.apply(pod("equal", "", requests("cpu: 1"), CRITICAL));
        assertThat(rig.until(2).get("equal").status().reason()).isEqualTo("UnexpectedAdmissionError");

        rig.sim.apply(pod("higher", "", requests("cpu: 1"), "priorityClassName: system-node-critical"));
        assertThat(preempted(rig.until(3))).containsExactly("first");
    }

    @Test
    void whileAVictimStopsNoExitIsReported() {
        Rig rig = new Rig(
                        pod("victim", "towtank/stop-after: 20s", requests("cpu: 4"), "")
                                + pod("job", "towtank/run-for: 10s", "", "restartPolicy: Never"),
                        SMALL)
                .until(5);
        rig.sim.apply(pod("p", "", requests("cpu: 1"), CRITICAL));

        assertThat(rig.until(24).get("job").phase()).isEqualTo(Phase.RUNNING);
        assertThat(rig.until(25).get("job").phase()).isEqualTo(Phase.SUCCEEDED);
    }

    @Test
    void aFileIsRemovedByItsOwnNameAndARefusedOneCanBeReplaced() {
        Rig rig = new Rig("", SMALL);
        rig.addStatic(pod("a"));
        rig.addStatic(pod("b"));
        rig.addStatic(pod("c", "", requests("cpu: 5"), ""));
        rig.until(1).addStatic(pod("c", "", requests("cpu: 1"), ""));
        rig.machines().removeStaticPod("n-1", "b");

        assertThat(rig.until(5).sim.server().list(Kind.POD)).map(Pod::name).containsExactly("a-n-1", "c-n-1");
        assertThat(rig.usage("c-n-1").cpu()).isEqualTo(1000);
    }

    @Test
    void aMirrorPodThatOthersMarkUnreadyIsPutRight() {
        Rig rig = new Rig("", SMALL);
        rig.addStatic(pod("a"));
        rig.until(5).sim.server().patch(rig.get("a-n-1"), pod -> pod.withCondition(Condition.of("Ready", false, 0)));

        assertThat(rig.until(6).get("a-n-1").isReady()).isTrue();
    }

    @Test
    void aRefusalIsExplainedOnlyWhileTheSchedulerCouldNotKnowOfAStaticPod() {
        Rig rig = new Rig("", SMALL);
        rig.addStatic(pod("web", "", requests("cpu: 4"), ""));
        rig.sim.runFor(Duration.ofMillis(250));
        rig.sim.apply(pod("early", "", requests("cpu: 1"), ""));
        rig.until(5).sim.apply(pod("late", "", requests("cpu: 1"), ""));
        rig.until(6).sim.server().delete(Kind.POD.key("web-n-1"), Deletion.DEFAULT.withGraceSeconds(0));
        rig.until(7)
                .sim
                .apply(pod("unaware", "", requests("cpu: 1"), "") + pod("misfit", "", "", "nodeSelector: {a: b}"));

        assertThat(rig.until(8).sim.journal().entries())
                .filteredOn(Note.class::isInstance)
                .map(note -> ((Note) note).message())
                .filteredOn(message -> message.startsWith("the kubelet refused it"))
                .map(message -> message.substring(message.indexOf("whose")))
                .containsExactly(
                        "whose mirror pod reached the API only 250ms ago", "whose mirror pod is not in the API yet");
    }
}
