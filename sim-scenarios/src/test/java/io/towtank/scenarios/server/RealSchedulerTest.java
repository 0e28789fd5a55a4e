package io.towtank.scenarios.server;

import static io.towtank.scenarios.assertj.SimulationAssert.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.towtank.Programs;
import io.towtank.core.Simulation;
import io.towtank.core.Workload;
import io.towtank.scenarios.Scenario;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class RealSchedulerTest {
    @Test
    void placesThePodsOfAClusterThatHasNoSchedulerOfItsOwn(@TempDir Path folder) throws Exception {
        Path program = Programs.find("kube-scheduler");
        Simulation sim = Scenario.parse("""
                apiVersion: towtank/v1
                kind: Scenario
                spec:
                  components: [kubelet, controllers]
                  nodeGroups: [{name: pool, size: 3, allocatable: {cpu: 4, memory: 8Gi, pods: 110}}]
                """).start(1).simulation();
        sim.apply(Workload.deployment("web", 4).onePerNode());
        sim.runUntilSettled();
        assertThat(sim).pods().pending().hasSize(4);

        Path log = folder.resolve("log");

        try (KubernetesApi api = KubernetesApi.serve(sim);
                KubernetesClient client = api.newClient()) {
            api.writeKubeconfig(folder.resolve("kubeconfig"));
            api.setSpeed(20);
            Process scheduler = Binaries.start(program, folder, log, "--kubeconfig=kubeconfig", "--secure-port=0");
            BooleanSupplier done =
                    () -> client.pods().resources().filter(pod -> pod.isReady()).count() == 3
                            && !client.v1()
                                    .events()
                                    .withField("reason", "FailedScheduling")
                                    .list()
                                    .getItems()
                                    .isEmpty();
            try {
                while (scheduler.isAlive() && !done.getAsBoolean()) {
                    Thread.sleep(200);
                }
                assertThat(scheduler.isAlive()).as(Files.readString(log)).isTrue();
            } finally {
                scheduler.destroyForcibly().waitFor();
            }

            assertThat(sim.pods())
                    .extracting((Pod pod) -> pod.getSpec().getNodeName())
                    .containsExactlyInAnyOrder("pool-1", "pool-2", "pool-3", null);
            assertThat(client.leases()
                            .inNamespace("kube-system")
                            .withName("kube-scheduler")
                            .get()
                            .getSpec()
                            .getHolderIdentity())
                    .isNotEmpty();
            assertThat(Files.readString(log)).doesNotContain("Failed to watch", "Server rejected event");
        }
    }
}
