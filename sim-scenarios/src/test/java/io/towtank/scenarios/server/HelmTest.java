package io.towtank.scenarios.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class HelmTest {
    @AutoClose
    private final HttpsRig rig = new HttpsRig();

    @TempDir
    Path folder;

    @Test
    void aChartIsInstalledUpgradedRolledBackAndUninstalled() throws Exception {
        helm("create web");
        Files.writeString(folder.resolve("web/templates/hook.yaml"), """
                apiVersion: batch/v1
                kind: Job
                metadata: {name: migrate, annotations: {helm.sh/hook: pre-upgrade, helm.sh/hook-delete-policy: hook-succeeded}}
                spec:
                  template:
                    metadata: {annotations: {towtank/run-for: 5s}}
                    spec: {restartPolicy: Never, containers: [{name: c, image: migrate}]}
                """);
        rig.api.writeKubeconfig(folder.resolve("kubeconfig"));
        rig.api.setSpeed(100);

        assertThat(helm("install shop web --wait --set image.tag=1,replicaCount=2 -n shop --create-namespace"))
                .contains("STATUS: deployed");
        assertThat(readyImages()).isEqualTo("2 nginx:1");
        helm("upgrade shop web --wait --set image.tag=2,replicaCount=3 -n shop");
        assertThat(readyImages()).isEqualTo("3 nginx:2");
        helm("rollback shop 1 --wait -n shop");
        assertThat(readyImages()).isEqualTo("2 nginx:1");
        helm("uninstall shop --wait -n shop");

        assertThat(rig.get("/apis/apps/v1/deployments").at("items[*]")).isEmpty();
        assertThat(rig.get("/api/v1/secrets").at("items[*]")).isEmpty();
    }

    private String readyImages() {
        Rig.Reply deployment = rig.get("/apis/apps/v1/namespaces/shop/deployments/shop-web");
        return deployment.at("status.readyReplicas") + " " + deployment.at("spec.template.spec.containers[*].image");
    }

    private String helm(String line) throws Exception {
        return Binaries.run(Programs.find("helm"), folder, 0, line);
    }
}
