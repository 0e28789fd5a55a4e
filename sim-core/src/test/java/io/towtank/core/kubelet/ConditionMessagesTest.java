package io.towtank.core.kubelet;

import static io.towtank.core.kubelet.Rig.NODE;
import static io.towtank.core.kubelet.Rig.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.model.Condition;
import org.junit.jupiter.api.Test;

/** The reasons and messages of a pod's conditions where it has sidecars or several readiness gates. */
class ConditionMessagesTest {
    private static Condition condition(Rig rig, String type) {
        return rig.get("p").status().conditions().get(type);
    }

    @Test
    void aSidecarIsCompleteOnceStartedButIsNamedFirstWhileUnready() {
        Rig rig = new Rig(
                pod(
                        "p",
                        "towtank/ready-after.side: 20s, towtank/run-for.setup: 10s, towtank/run-for: 30s",
                        "",
                        "restartPolicy: Never, initContainers: [{name: side, image: a, restartPolicy: Always}, {name: setup, image: a}]"),
                NODE);

        assertThat(condition(rig.until(5), "Initialized").message())
                .isEqualTo("containers with incomplete status: [setup]");
        assertThat(condition(rig, "Ready").message()).isEqualTo("containers with unready status: [side main]");
        assertThat(condition(rig.until(15), "ContainersReady").message())
                .isEqualTo("containers with unready status: [side]");
        assertThat(condition(rig, "Initialized").reason()).isEmpty();
        assertThat(condition(rig.until(45), "Initialized").reason()).isEqualTo("PodCompleted");
    }

    @Test
    void everyClosedGateIsNamedAndOneThatNobodySetsEarnsAWarning() {
        Rig rig = new Rig(
                pod(
                        "p",
                        "towtank/ready-after: 5s",
                        "",
                        "readinessGates: [{conditionType: closed}, {conditionType: absent}]"),
                NODE);
        rig.sim.server().patch(rig.get("p"), pod -> pod.withCondition(Condition.of("closed", false, 0)));

        assertThat(condition(rig.until(6), "Ready").message())
                .isEqualTo(
                        "the status of pod readiness gate \"closed\" is not \"True\", but False, corresponding condition"
                                + " of pod readiness gate \"absent\" does not exist.");
        assertThat(rig.sim.warnings()).singleElement().asString().contains("readiness gate absent");
    }
}
