package io.towtank.core.kubelet;

import static io.towtank.core.kubelet.Rig.NODE;
import static io.towtank.core.kubelet.Rig.pod;
import static io.towtank.core.kubelet.Rig.requests;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.towtank.core.engine.loop.EventLoop;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CpuContentionTest {
    private static String asking(String name, String cpu, String resources) {
        return pod(name, "towtank/cpu: '" + cpu + "'", "resources: {" + resources + "}", "");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        9    | requests: {cpu: 250m} | 9 | requests: {cpu: 750m}             | 500  | 1500
        300m | requests: {cpu: 1}    | 9 | requests: {cpu: 250m}             | 300  | 1700
        9    | requests: {cpu: 250m} | 9 | requests: {cpu: 750m}, limits: {cpu: 1} | 1000 | 1000
        9    | requests: {}          | 9 | requests: {cpu: 1}                | 4    | 1996
        9    | requests: {}          | 9 | requests: {}                      | 1000 | 1000
        9    | requests: {cpu: 1}    | 9 | limits: {cpu: 500m, memory: 1Gi}  | 1500 | 500
        """)
    void cpuGoesByWeightAmongThoseWhoWantMore(String a, String ofA, String b, String ofB, long forA, long forB) {
        Rig rig = new Rig(asking("a", a, ofA) + asking("b", b, ofB), NODE).until(1);

        assertThat(List.of(rig.usage("a").cpu(), rig.usage("b").cpu())).containsExactly(forA, forB);
        assertThat(rig.sim.warnings()).isEmpty();
    }

    @Test
    void allBestEffortPodsTogetherHaveTheLeastWeight() {
        Rig rig =
                new Rig(asking("a", "9", "") + asking("b", "9", "") + asking("tiny", "9", "requests: {cpu: 2m}"), NODE);

        assertThat(rig.until(1).usage("tiny").cpu()).isEqualTo(1000);
        assertThat(rig.usage("a").cpu()).isEqualTo(500);
    }

    @Test
    void aPodsOwnLimitHoldsOnAnIdleNode() {
        Rig rig = new Rig(pod("p", "towtank/cpu: '1500m'", "", "resources: {limits: {cpu: 600m}}"), NODE);

        assertThat(rig.until(1).usage("p").cpu()).isEqualTo(600);
    }

    /** The pod gets 500m beside its neighbour, or at its limit, and is asked for twice that from 500 s to 1,500 s. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    requests: {cpu: 250m} | 9
    limits: {cpu: 500m}   | 0
    """)
    void aPodThatIsAskedForTooMuchMissesItsProbesForSoLong(String resources, String neighbour) {
        Rig rig = new Rig(
                pod(
                                "p",
                                "towtank/cpu: '0s=0,1000s=2,2000s=0', towtank/overload-at: '2'",
                                "resources: {" + resources + "}, readinessProbe: {grpc: {port: 1}}",
                                "")
                        + asking("noisy", neighbour, "requests: {cpu: 750m}"),
                NODE);

        assertThat(rig.until(500).events("Unhealthy")).isEmpty();
        assertThat(rig.until(531).get("p").isReady()).isFalse();
        assertThat(rig.until(1499).get("p").isReady()).isFalse();
        assertThat(rig.until(1511).get("p").isReady()).isTrue();
        assertThat(rig.sim.runUntilSettled()).isTrue();
        assertThat(rig.sim.service(EventLoop.class).handled()).isLessThan(60);
    }

    /** The load rises to 2 CPUs in 1,000 s. Its pod gets 500m at most, so 9/16 of the triangle lies above that. */
    @Test
    void whatANeighbourTakesGoesUnserved() {
        String neighbour = asking("noisy", "9", "requests: {cpu: 750m}").replace("app: web", "app: noisy");
        Rig rig = new Rig(
                pod("p", "", requests("cpu: 250m"), "") + neighbour,
                NODE,
                Behaviour.of("app=web").totalCpu("0s=0,1000s=2"));

        assertThat(rig.until(1000).sim.availability().unservedCpu()).isCloseTo(9.0 / 16, within(0.001));
        rig.delete("noisy");
        assertThat(rig.until(1500).sim.availability().unservedCpu()).isCloseTo(9.0 / 32, within(0.001));
        assertThat(rig.sim.service(EventLoop.class).handled()).isLessThan(60);
    }
}
