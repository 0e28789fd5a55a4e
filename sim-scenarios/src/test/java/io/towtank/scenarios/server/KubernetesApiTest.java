package io.towtank.scenarios.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.towtank.core.Simulation;
import io.towtank.core.actor.Release;
import java.io.UncheckedIOException;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(180)
class KubernetesApiTest {
    private final Simulation sim = Simulation.builder().build();

    @AutoClose
    private final KubernetesApi api = KubernetesApi.serve(sim);

    @Test
    void theKubeconfigHasTheAddressAndTheToken() {
        assertThat(api.kubeconfig())
                .contains("server: " + api.url(), api.config().getOauthToken());
    }

    @Test
    void theVersionIsTheSimulationsRelease() {
        try (KubernetesApi newer = KubernetesApi.serve(
                        Simulation.builder().with(Release.V1_36).build());
                KubernetesClient client =
                        new KubernetesClientBuilder().withConfig(newer.config()).build()) {
            assertThat(client.getKubernetesVersion().getGitVersion()).isEqualTo("v1.36.0+towtank");
        }
    }

    @Test
    void aSimulationAndAPortServeOnceAtATime() {
        Simulation other = Simulation.builder().build();

        assertThatIllegalStateException().isThrownBy(() -> KubernetesApi.serve(sim));
        assertThatThrownBy(() -> KubernetesApi.serve(other, api.url().getPort()))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageStartingWith("cannot listen on 127.0.0.1:");
        try (KubernetesApi second = KubernetesApi.serve(other)) {
            assertThat(second.url()).isNotEqualTo(api.url());
        }
    }

    @Test
    void whatTheSimulationThrowsAtASpeedComesOutOfAwait() {
        sim.world().after(Duration.ofSeconds(1), () -> {
            throw new IllegalStateException("broken");
        });

        api.setSpeed(1000);

        assertThatThrownBy(api::await).hasStackTraceContaining("broken");
    }

    @Test
    void aPauseAndASpeedHaveBounds() {
        assertThatIllegalArgumentException().isThrownBy(() -> api.setPause(Duration.ZERO));
        assertThatIllegalArgumentException().isThrownBy(() -> api.setPause(Duration.ofMinutes(2)));
        assertThatIllegalArgumentException().isThrownBy(() -> api.setSpeed(Double.NaN));
    }
}
