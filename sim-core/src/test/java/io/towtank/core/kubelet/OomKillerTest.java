package io.towtank.core.kubelet;

import static io.towtank.core.kubelet.Rig.NODE;
import static io.towtank.core.kubelet.Rig.pod;
import static io.towtank.core.kubelet.Rig.requests;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.api.Deletion;
import io.towtank.core.model.ContainerState.Terminated;
import io.towtank.core.model.Times;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OomKillerTest {
    private static final String ONCE = "restartPolicy: Never";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        resources: {}                              | resources: {}                       |                                         | large
        resources: {requests: {memory: 3Gi}}       | resources: {}                       |                                         | small
        resources: {requests: {memory: 3Gi}}       | resources: {requests: {memory: 1Mi}} |                                        | small
        resources: {requests: {memory: 1Gi}}       | resources: {requests: {memory: 1Mi}} |                                        | large
        resources: {limits: {cpu: 1, memory: 3Gi}} | resources: {requests: {memory: 1Gi}} |                                        | small
        resources: {}                              | resources: {}                       | priorityClassName: system-node-critical    | small
        resources: {}                              | resources: {}                       | priorityClassName: system-cluster-critical | large
        """)
    void aFullNodeKillsTheContainerWithTheHighestScore(String large, String small, String more, String victim) {
        Rig rig = new Rig(
                        pod("large", "towtank/memory: 3Gi", large, ONCE + (more == null ? "" : ", " + more))
                                + pod("small", "towtank/memory: '30s=0,30s=1500Mi'", small, ONCE),
                        NODE)
                .until(60);
        long start = rig.sim.world().startTime();

        assertThat(rig.state(victim)).isEqualTo(new Terminated(137, "OOMKilled", "", start, start + 30 * Times.SECOND));
        assertThat(rig.get(victim.equals("large") ? "small" : "large").isReady())
                .isTrue();
        assertThat(rig.events("Evicted")).isEmpty();
        assertThat(rig.sim.warnings()).isEmpty();
    }

    @Test
    void podsThatUseWhatTheyRequestAreNeverKilled() {
        String starting =
                "resources: {limits: {memory: 1Gi}, requests: {memory: 1Gi}}, initContainers: [{name: proxy, image: a, restartPolicy: Always, "
                        + requests("memory: 100Mi") + "}, {name: setup, image: a, " + requests("memory: 200Mi") + "}]";
        Rig rig = new Rig(
                        pod("p", "towtank/run-for.setup: 5s", "", starting)
                                + pod("old", "towtank/stop-after: never", requests("memory: 3Gi"), ""),
                        NODE)
                .until(10);

        rig.sim.server().delete(rig.get("old").key(), Deletion.DEFAULT.withGraceSeconds(0));
        rig.sim.apply(pod("new", "", requests("memory: 3Gi"), ""));

        assertThat(rig.until(20).timeline("Started"))
                .containsExactly("0 proxy", "0 main", "0 setup", "5 main", "10 main");
    }

    @Test
    void aPodsOwnLimitKillsItsLargestContainer() {
        Rig rig = new Rig(
                pod(
                        "p",
                        "towtank/memory.main: 600Mi, towtank/memory.other: '0s=0,1024s=1Gi'",
                        "}, {name: other, image: a",
                        "resources: {limits: {memory: 1Gi}}"),
                NODE);

        assertThat(rig.until(424).restarts("p")).isZero();
        assertThat(rig.until(425).get("p").status().containers().get(0).lastState())
                .isInstanceOfSatisfying(
                        Terminated.class, end -> assertThat(end.reason()).isEqualTo("OOMKilled"));
        assertThat(rig.get("p").status().containers().get(1).restartCount()).isZero();
    }
}
