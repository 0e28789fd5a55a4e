package io.towtank.scenarios.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.towtank.scenarios.report.format.Style;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class ServeCommandTest {
    private final ByteArrayOutputStream output = new ByteArrayOutputStream();

    @TempDir
    Path folder;

    private int serve(String kubeconfig, String option) {
        Terminal terminal = new Terminal(
                InputStream.nullInputStream(), output, new PrintStream(output, true, UTF_8), Style.PLAIN, false);
        return Towtank.run(
                terminal, "serve", "pending-without-scheduler", "--kubeconfig=" + folder.resolve(kubeconfig), option);
    }

    @Test
    void servesWithItsKubeconfigUntilItIsStopped() throws Exception {
        Instant before = Instant.now().minusSeconds(1);
        FutureTask<Integer> command = new FutureTask<>(() -> serve("kubeconfig", "--start-now"));
        Thread thread = new Thread(command);
        thread.start();
        while (!command.isDone() && !output.toString(UTF_8).contains("Serving")) {
            Thread.sleep(20);
        }

        Config config = Config.fromKubeconfig(folder.resolve("kubeconfig").toFile());
        try (KubernetesClient client =
                new KubernetesClientBuilder().withConfig(config).build()) {
            assertThat(client.getKubernetesVersion().getMinor()).isEqualTo("34");
            assertThat(client.nodes().list().getItems())
                    .isNotEmpty()
                    .allMatch(node -> Instant.parse(node.getMetadata().getCreationTimestamp())
                            .plus(Duration.ofDays(1))
                            .isAfter(before));

            assertThat(output.toString(UTF_8)).doesNotContain("resourceClaims");
            client.resource("""
                    ---
                    {apiVersion: v1, kind: Pod, metadata: {name: late, namespace: default},
                     spec: {resourceClaims: [{name: gpu, resourceClaimName: gpu}], containers: [{name: c, image: c}]}}
                    """).create();
            assertThat(output.toString(UTF_8)).containsSubsequence("Serving", "warning: ", "resourceClaims");
        } finally {
            thread.interrupt();
        }
        assertThat(command.get()).isZero();
    }

    @Test
    void badOptionsAreNamed() throws Exception {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
            assertThat(serve("kubeconfig", "--port=" + taken.getLocalPort())).isEqualTo(2);
        }
        assertThat(serve("kubeconfig", "--speed=-1")).isEqualTo(2);
        assertThat(serve("none/kubeconfig", "--speed=0")).isEqualTo(2);

        assertThat(output.toString(UTF_8))
                .contains("cannot listen on 127.0.0.1:", "--speed: ", "there is no such folder");
        assertThat(folder).isEmptyDirectory();
    }
}
