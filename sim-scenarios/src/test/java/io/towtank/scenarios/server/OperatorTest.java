package io.towtank.scenarios.server;

import static io.towtank.scenarios.assertj.SimulationAssert.assertThat;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.Operator;
import io.towtank.Docs;
import io.towtank.core.Simulation;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.scenarios.junit.SimulationTest;
import io.towtank.scenarios.server.WebsiteOperator.Status;
import io.towtank.scenarios.server.WebsiteOperator.Website;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(180)
class OperatorTest {
    private static final Path CRD = Rig.DEFINITION;

    @SimulationTest
    void theStatusFollowsTheLossOfANode(Simulation sim, KubernetesClient client) {
        sim.addNodes(NodeGroup.named("pool").size(3).allocatable("4", "8Gi").build());
        sim.apply(CRD);
        Operator operator = new Operator(settings -> settings.withKubernetesClient(client));
        operator.register(new WebsiteOperator());
        operator.start();
        try {
            sim.apply("{apiVersion: example.com/v1, kind: Website, metadata: {name: shop},"
                    + " spec: {image: nginx, replicas: 3}}");
            assertThat(sim)
                    .eventually(ofMinutes(1), it -> assertThat(status(sim)).isEqualTo(new Status(3)));

            sim.failNodes("kubernetes.io/hostname=pool-1");
            assertThat(sim)
                    .eventually(ofMinutes(2), it -> assertThat(status(sim)).isEqualTo(new Status(2)));
            assertThat(sim)
                    .eventually(ofMinutes(10), it -> assertThat(status(sim)).isEqualTo(new Status(3)));

            client.resources(Website.class).withName("shop").delete();
            assertThat(sim)
                    .eventually(ofMinutes(1), it -> it.pods("app=shop").ready().isEmpty());
        } finally {
            operator.stop();
        }
    }

    private static Status status(Simulation sim) {
        return sim.get(Website.class, "default", "shop").orElseThrow().getStatus();
    }

    @Test
    void theManualShowsThisTest() throws IOException {
        assertThat(Files.readString(Path.of("src/test/java/io/towtank/scenarios/server/OperatorTest.java")))
                .containsIgnoringWhitespaces(Docs.block("api-server.md", "java", "Operator"));
    }
}
