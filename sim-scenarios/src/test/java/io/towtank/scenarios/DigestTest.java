package io.towtank.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Simulation;
import io.towtank.core.Workload;
import io.towtank.core.kubelet.Behaviour;
import io.towtank.core.kubelet.NodeGroup;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class DigestTest {
    private static String digestWithExitCode(int code) {
        Simulation sim = Simulation.builder()
                .with(NodeGroup.named("pool").size(1).build())
                .with(Behaviour.of("app=task").runFor("10s").exitCode(code))
                .add(Workload.pod("task"))
                .build();
        sim.runFor(Duration.ofMinutes(1));
        return sim.digest();
    }

    @Test
    void tellsOneExitCodeFromAnother() {
        assertThat(digestWithExitCode(1)).isEqualTo(digestWithExitCode(1)).isNotEqualTo(digestWithExitCode(2));
    }
}
