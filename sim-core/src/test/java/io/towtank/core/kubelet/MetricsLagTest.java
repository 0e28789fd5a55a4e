package io.towtank.core.kubelet;

import static io.towtank.core.kubelet.Rig.NODE;
import static io.towtank.core.kubelet.Rig.pod;
import static io.towtank.core.kubelet.Rig.requests;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.towtank.core.Simulation;
import io.towtank.core.api.Deletion;
import io.towtank.core.metrics.Metrics;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import java.time.Duration;
import java.util.Objects;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The metrics server under realistic timing. */
class MetricsLagTest {
    private static Simulation start(long seed, String yaml) {
        return Simulation.builder()
                .components("kubelet")
                .seed(seed)
                .with(NODE)
                .add(yaml)
                .build();
    }

    private static Pod only(Simulation sim) {
        return sim.server().list(Kind.POD).get(0);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void aJumpShowsLateAndCpuAsAMeanAndAReaderThatSleepsMissesNothing(long seed) {
        String jump = "towtank/cpu: '100s=0,100s=1500m', towtank/memory: '100s=0,100s=1Gi'";
        Simulation sim = start(seed, pod("p", jump, "", "").replace("}}\n", "}, status: {phase: Running}}\n"));
        Metrics metrics = sim.service(Metrics.class);
        long jumpAt = sim.world().startTime() + 100 * Times.SECOND;
        sim.runFor(Duration.ofSeconds(1));
        Usage last = Usage.NONE;
        long steadyUntil = Times.FOREVER;
        for (int second = 1; second < 150; second++) {
            Usage usage = Objects.requireNonNull(metrics.usageOf(only(sim)));
            long since = metrics.sampleTime() - jumpAt;
            assertThat(sim.world().now() - metrics.sampleTime()).isBetween(0L, 30 * Times.SECOND);
            assertThat(usage.memory()).isEqualTo(since < 0 ? 0 : 1L << 30);
            assertThat(usage.cpu()).isCloseTo(Math.max(0, Math.min(1500, since * 100 / Times.SECOND)), within(1L));
            assertThat(usage.equals(last) || sim.world().now() >= steadyUntil).isTrue();
            last = usage;
            steadyUntil = metrics.steadyUntil(only(sim));
            sim.runFor(Duration.ofSeconds(1));
        }
        sim.runFor(Duration.ofSeconds(15));
        assertThat(metrics.steadyUntil(only(sim))).isEqualTo(Times.FOREVER);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void onAGentleSlopeAReaderSleepsUntilTheNextMillicore(long seed) {
        String hill = "towtank/cpu: '0s=100m,1000s=110m,2000s=103m'";
        Simulation sim = start(seed, pod("p", hill, "", "").replace("}}\n", "}, status: {phase: Running}}\n"));
        Metrics metrics = sim.service(Metrics.class);
        Usage known = null;
        long steadyUntil = Times.NEVER;
        int reads = 0;
        for (int pass = 0; pass < 150; pass++) {
            sim.runFor(Duration.ofSeconds(15));
            if (sim.world().now() >= steadyUntil) {
                known = metrics.usageOf(only(sim));
                steadyUntil = metrics.steadyUntil(only(sim));
                reads++;
            }
            assertThat(metrics.usageOf(only(sim))).isEqualTo(known);
        }
        assertThat(reads).isBetween(17, 40);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void aNewPodHasNoMetricsAndOneThatIsGoneStillCountsOnItsNode(long seed) {
        Simulation sim = start(seed, pod("p", "", requests("cpu: 1"), ""));
        Metrics metrics = sim.service(Metrics.class);

        sim.runFor(Duration.ofSeconds(10));
        assertThat(only(sim).isReady()).isTrue();
        assertThat(metrics.usageOf(only(sim))).isNull();
        sim.runFor(Duration.ofSeconds(50));
        assertThat(metrics.usageOf(only(sim))).isEqualTo(Usage.of(1000, 0));

        sim.server().delete(only(sim).key(), Deletion.DEFAULT);
        sim.runUntilSettled();
        assertThat(Objects.requireNonNull(
                                metrics.usageOf(sim.server().list(Kind.NODE).get(0)))
                        .cpu())
                .isGreaterThan(900);
        sim.runFor(Duration.ofSeconds(46));
        assertThat(metrics.usageOf(sim.server().list(Kind.NODE).get(0))).isEqualTo(Usage.NONE);
    }
}
