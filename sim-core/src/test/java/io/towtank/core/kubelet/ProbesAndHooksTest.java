package io.towtank.core.kubelet;

import static io.towtank.core.kubelet.Rig.NODE;
import static io.towtank.core.kubelet.Rig.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.model.ContainerState.Running;
import io.towtank.core.model.ContainerState.Waiting;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Phase;
import org.junit.jupiter.api.Test;

class ProbesAndHooksTest {
    private static final String SLEEPS = "lifecycle: {postStart: {exec: {command: [sh, -c, sleep 20]}}}";

    private static Rig withSidecar(String annotations, String sidecar) {
        return new Rig(
                pod(
                        "p",
                        annotations,
                        "",
                        "initContainers: [{name: proxy, image: a, restartPolicy: Always, " + sidecar + "}]"),
                NODE);
    }

    private static String probe(String kind, int delay) {
        return kind + "Probe: {tcpSocket: {port: 80}, periodSeconds: 5, initialDelaySeconds: " + delay + "}";
    }

    @Test
    void theNextContainerWaitsForASidecarsStartupProbeButNotForItsReadiness() {
        Rig rig = withSidecar("", probe("startup", 12) + ", " + probe("readiness", 30));

        assertThat(rig.until(14).get("p").phase()).isEqualTo(Phase.PENDING);
        assertThat(rig.until(29).get("p").isReady()).isFalse();
        assertThat(rig.until(30).get("p").isReady()).isTrue();
        assertThat(rig.timeline("Started")).containsExactly("0 proxy", "15 main");
        assertThat(withSidecar("", probe("readiness", 30)).until(1).timeline("Started"))
                .containsExactly("0 proxy", "0 main");
    }

    @Test
    void aSidecarPassesItsStartupProbeAtTheFirstBeatThatItAnswers() {
        Rig rig = withSidecar("towtank/ready-after.proxy: 7s", probe("startup", 0));

        assertThat(rig.until(60).timeline("Started")).containsExactly("0 proxy", "10 main");
        assertThat(rig.sim.warnings()).isEmpty();
    }

    @Test
    void aSidecarThatCrashesBeforeItsStartupProbePassesHoldsThePodPending() {
        Rig rig = withSidecar("towtank/run-for.proxy: 5s", probe("startup", 10)).until(30);

        assertThat(rig.timeline("Started")).containsExactly("0 proxy", "5 proxy", "20 proxy");
        assertThat(rig.get("p").phase()).isEqualTo(Phase.PENDING);
        rig.delete("p");
        assertThat(rig.until(31).has("p")).isFalse();
    }

    @Test
    void aPostStartHookThatSleepsHoldsBackTheStatusAndTheNextContainer() {
        Rig rig = new Rig(pod("p", "", SLEEPS + "}, {name: second, image: b", ""), NODE);

        assertThat(rig.until(19).state("p")).isEqualTo(new Waiting("ContainerCreating", ""));
        assertThat(rig.get("p").phase()).isEqualTo(Phase.PENDING);
        assertThat(rig.until(20).get("p").isReady()).isTrue();
        assertThat(rig.timeline("Started")).containsExactly("20 main", "20 second");
        assertThat(rig.sim.warnings()).isEmpty();
        assertThat(withSidecar("", SLEEPS).until(20).timeline("Started")).containsExactly("20 proxy", "20 main");
    }

    @Test
    void aContainersTimesCountFromBeforeItsPostStartHookOnEachStart() {
        Rig rig = new Rig(pod("p", "towtank/run-for: 60s", SLEEPS + ", " + probe("readiness", 25), ""), NODE);

        assertThat(rig.until(24).get("p").isReady()).isFalse();
        assertThat(rig.state("p")).isEqualTo(new Running(rig.sim.world().startTime()));
        assertThat(rig.until(25).get("p").isReady()).isTrue();
        assertThat(rig.until(84).get("p").isReady()).isFalse();
        assertThat(rig.until(85).get("p").isReady()).isTrue();
        assertThat(rig.timeline("Started")).containsExactly("20 main", "80 main");
    }

    @Test
    void onlyASleepActionMustFitIntoTheGracePeriod() {
        String template = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: d}, spec: {selector: {matchLabels:"
                + " {a: b}}, template: {metadata: {labels: {a: b}}, spec: {terminationGracePeriodSeconds: -1,"
                + " containers: [{name: c, image: i, %s}]}}}}";

        assertThat(new Rig(template.formatted(SLEEPS)).sim.server().list(Kind.DEPLOYMENT))
                .hasSize(1);
        assertThatThrownBy(() -> new Rig(template.formatted("lifecycle: {preStop: {sleep: {seconds: 1}}}")))
                .hasMessageContaining("less than terminationGracePeriodSeconds");
    }

    @Test
    void aPodThatIsDeletedDuringItsPostStartHookNeverRuns() {
        Rig rig = new Rig(pod("p", "", SLEEPS, ""), NODE);
        rig.until(5).delete("p");

        assertThat(rig.until(60).has("p")).isFalse();
        assertThat(rig.events("Started")).isEmpty();
    }
}
