package io.towtank.core.kubelet;

import static io.towtank.core.kubelet.Rig.NODE;
import static io.towtank.core.kubelet.Rig.config;
import static io.towtank.core.kubelet.Rig.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Simulation;
import io.towtank.core.metrics.Metrics;
import io.towtank.core.model.Kind;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each gap warns where it can matter, and not just short of that. */
class KubeletGapsTest {
    private static void assertWarns(Rig rig, String words) {
        if (words.equals("-")) {
            assertThat(rig.sim.warnings()).isEmpty();
        } else {
            assertThat(rig.sim.warnings()).singleElement().asString().contains(words);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        `` | lifecycle: {postStart: {exec: {command: [warm-up]}}} | the postStart hook of the container main takes no time
        towtank/exit-code: '1' | `` | an exit code has no effect without towtank/run-for
        towtank/exit-code: '1', towtank/run-for: 1h | `` | -
        towtank/ready-after: 5s | lifecycle: {postStart: {exec: {command: [warm-up]}}} | -
        """)
    void hooksAndExitCodes(String annotations, String container, String words) {
        assertWarns(new Rig(pod("p", annotations, container, ""), NODE).until(60), words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        cpuCFSQuota: true, memorySwap: {}, nodeLeaseDurationSeconds: 40, kernelMemcgNotification: true | -
        featureGates: {RotateKubeletServerCertificate: true, ReduceDefaultCrashLoopBackOffDecay: false} | -
        cpuCFSQuota: false | cpuCFSQuota: is not modelled
        memorySwap: {swapBehavior: LimitedSwap} | swapBehavior: is not modelled
        nodeLeaseDurationSeconds: 20 | nodeLeaseDurationSeconds: is not modelled
        featureGates: {ReduceDefaultCrashLoopBackOffDecay: true} | back-off begins at 10s
        """)
    void settings(String fields, String words) {
        NodeGroup node = NodeGroup.named("n").capacity(Map.of("memory", "4Gi")).build();

        assertWarns(new Rig(pod("p", "towtank/memory: 2Gi", "", "") + config(fields), node).until(20), words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        volumes: [{name: v, hostPath: {path: /etc}}] | -
        volumes: [{name: v, secret: {secretName: key}}] | pod/s: this static pod runs here
        imagePullSecrets: [], serviceAccountName: "" | -
        serviceAccountName: admin | pod/s: this static pod runs here
        hostNetwrok: true | static:1:
        """)
    void staticPods(String spec, String words) {
        Rig rig = new Rig("", NODE);

        rig.addStatic("{apiVersion: v1, kind: Pod, metadata: {name: s}, spec: {containers: [{name: c, image: a}], "
                + spec + "}}");

        assertWarns(rig.until(1), words);
    }

    @Test
    void aClaimMattersIfItIsMissingOrWaitsForTheScheduler() {
        String pod = pod("p", "", "", "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]");
        String late = "---\n{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: late},"
                + " provisioner: example.com/disk, volumeBindingMode: WaitForFirstConsumer}\n";
        String claim = "---\n{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data},"
                + " spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}";

        assertWarns(new Rig(pod, NODE).until(1), "mounting is not modelled");
        assertWarns(new Rig(pod + claim + "}}", NODE).until(1), "-");
        assertWarns(new Rig(pod + late + claim + ", storageClassName: late}}", NODE).until(1), "mounting is not");
        assertWarns(new Rig(pod + late + claim + ", storageClassName: late, volumeName: disk}}", NODE).until(1), "-");
    }

    @Test
    void aSharedLoadMattersWhereNoKubeletSharesItOut() {
        Simulation sim = Simulation.builder()
                .components()
                .with(NODE, Behaviour.of("app=web").totalCpu("1"))
                .add(pod("p").replace("}}\n", "}, status: {phase: Running}}"))
                .build();
        assertThat(sim.warnings()).isEmpty();

        sim.service(Metrics.class).usageOf(sim.server().list(Kind.POD).get(0));

        assertThat(sim.warnings()).singleElement().asString().contains("totalCpu and totalMemory count as 0");
    }

    @Test
    void pressureFromOutsideMattersOnANodeWithPods() {
        Rig rig = new Rig("", NODE).until(1);
        rig.machines().setCondition("n-1", "DiskPressure", "True", "", "");
        rig.machines().setCondition("n-1", "DiskPressure", "False", "", "");
        rig.sim.apply(pod("p"));
        rig.until(2).machines().setCondition("n-1", "KernelDeadlock", "True", "", "");
        assertWarns(rig, "-");

        rig.machines().setCondition("n-1", "DiskPressure", "True", "", "");

        assertWarns(rig, "DiskPressure that is set from outside evicts nothing");
    }
}
