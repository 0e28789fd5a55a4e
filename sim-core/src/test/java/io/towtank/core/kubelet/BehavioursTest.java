package io.towtank.core.kubelet;

import static io.towtank.core.kubelet.Rig.NODE;
import static io.towtank.core.kubelet.Rig.config;
import static io.towtank.core.kubelet.Rig.pod;
import static io.towtank.core.kubelet.Rig.requests;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.model.Phase;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Which containers a behaviour reaches, and what a later one changes. */
class BehavioursTest {
    private static final String SETUP = "initContainers: [{name: setup, image: a}]";

    @Test
    void aBehaviourReachesItsNamespaceAloneAndAnInitContainerOnlyByName() {
        Behaviour elsewhere = Behaviour.of("app=web").namespace("other").imagePull("fails");
        Behaviour misnamed = Behaviour.of("app=web").container("nope").imagePull("fails");
        Rig rig = new Rig(
                pod("p", "", "", SETUP + ", restartPolicy: Never"),
                NODE,
                elsewhere,
                misnamed,
                Behaviour.of("app=web").container("setup").runFor("5s"),
                Behaviour.of("app=web").runFor("20s"));

        assertThat(rig.until(24).timeline("Started")).containsExactly("0 setup", "5 main");
        assertThat(rig.until(25).get("p").phase()).isEqualTo(Phase.SUCCEEDED);
        assertThat(rig.machines().unusedBehaviours()).containsExactly(elsewhere, misnamed);
    }

    @Test
    void theLaterBehaviourWinsWhateverItsSelector() {
        for (List<String> selectors : List.of(List.of("", "app=web"), List.of("app=web", ""))) {
            Rig rig = new Rig(
                    pod("p"),
                    NODE,
                    Behaviour.of(selectors.get(0)).imagePull("fails"),
                    Behaviour.of(selectors.get(1)).imagePull("succeeds"));

            assertThat(rig.until(1).get("p").isReady()).isTrue();
        }
    }

    @Test
    void aCurveThatChangesCountsFromThenAndOneThatStaysGoesOn() {
        String rising = "0s=0,100s=100";
        Rig rig = new Rig(
                        pod("p"),
                        NodeGroup.named("n").allocatable("200", "4Gi").build(),
                        Behaviour.of("").cpu(rising).memory(rising))
                .until(20);
        rig.machines().add(Behaviour.of("").cpu("0s=0,100s=200").memory(rising));
        assertThat(rig.until(70).usage("p")).isEqualTo(Usage.of(100_000, 70));

        rig.machines().add(Behaviour.of("").memory("0s=0,200s=100"));
        assertThat(rig.until(120).usage("p")).isEqualTo(Usage.of(200_000, 25));
    }

    @Test
    void aReaderIsToldOfTheNextCornerOfASharedLoad() {
        Behaviour web = Behaviour.of("app=web");
        for (Behaviour load : List.of(web.totalCpu("50s=1,80s=2"), web.totalMemory("50s=1Mi,80s=2Mi"))) {
            Rig rig = new Rig(pod("p"), NODE, load).until(1);

            assertThat(rig.second(rig.metrics().steadyUntil(rig.get("p")))).isEqualTo(50);
            assertThat(rig.second(rig.until(60).metrics().linearUntil(rig.node("n-1"))))
                    .isEqualTo(80);
        }
    }

    @Test
    void aPodUsesItsPodLevelRequestsSplitEvenlyOverItsContainers() {
        Rig rig = new Rig(pod("p", "", "}, {name: second, image: a", SETUP + ", " + requests("cpu: 1")), NODE).until(1);

        assertThat(rig.usage("p").cpu()).isEqualTo(1000);
        assertThat(rig.metrics().usageOf(rig.get("p"), "second").cpu()).isEqualTo(500);
    }

    @Test
    void whatCannotHaveItsEffectEarnsAWarning() {
        UnaryOperator<String> ofJob = pod -> pod.replace(
                "metadata: {",
                "metadata: {ownerReferences: [{apiVersion: batch/v1, kind: Job, name: j, uid: u, controller: true}], ");
        Function<String, List<String>> warnings =
                yaml -> new Rig(yaml, NODE).until(1).sim.warnings();

        assertThat(warnings.apply(ofJob.apply(pod("p", "towtank/run-for: 5s", "", SETUP))))
                .isEmpty();
        assertThat(warnings.apply(
                        ofJob.apply(pod("p", "towtank/run-for.second: 5s", "}, {name: second, image: a", ""))))
                .singleElement()
                .asString()
                .contains("never ends");
        assertThat(warnings.apply(pod("p", "towtank/run-for.nope: 5s", "", "")))
                .singleElement()
                .asString()
                .contains("no container nope");

        assertThat(
                        warnings.apply(
                                config(
                                        "cpuManagerPolicy: static, cpuManagerPolicyOptions: {full-pcpus-only: 'true'}, memoryManagerPolicy: None")))
                .singleElement()
                .asString()
                .contains("cpuManagerPolicy");
    }
}
