package io.towtank.core.kubelet;

import static io.towtank.core.kubelet.Rig.config;
import static io.towtank.core.kubelet.Rig.pod;
import static io.towtank.core.kubelet.Rig.requests;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.engine.loop.EventLoop;
import io.towtank.core.journal.Event;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiskTest {
    private static final NodeGroup DISK = NodeGroup.named("n")
            .capacity(Map.of("cpu", "2", "memory", "4Gi", "ephemeral-storage", "100Gi"))
            .build();

    private static String filling(String name, String disk, String container, String spec) {
        return pod(name, "towtank/stop-after: never, towtank/disk: '" + disk + "'", container, spec);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        resources: {requests: {ephemeral-storage: 1Gi}} |                                |
        resources: {limits: {ephemeral-storage: 2Gi}}   |                                |
        resources: {limits: {ephemeral-storage: 1Gi}}   |                                | Pod ephemeral local storage usage exceeds the total limit of containers 1Gi.
        volumeMounts: [{name: v, mountPath: /v}]        | sizeLimit: 1Gi                 | Usage of EmptyDir volume "v" exceeds the limit "1Gi".
        volumeMounts: [{name: v, mountPath: /v}]        | sizeLimit: 1Gi, medium: Memory |
        workingDir: /v                                  | sizeLimit: 1Gi                 |
        """)
    void aPodIsEvictedForALimitWithoutPressure(String container, String emptyDir, String message) {
        String volumes = emptyDir == null ? "" : "volumes: [{name: v, emptyDir: {" + emptyDir + "}}]";
        Rig rig = new Rig(filling("p", "0s=0,2h=2Gi", container, volumes), DISK);

        assertThat(rig.until(3600).get("p").isReady()).isTrue();
        assertThat(rig.until(3613).get("p").status().message().strip()).isEqualTo(message == null ? "" : message);
        assertThat(rig.get("p").status().conditions().get("DisruptionTarget")).isNull();
        assertThat(rig.node("n-1").conditions().isTrue("DiskPressure")).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /v       | ''                       | ''                      | 1800
            /v       | ''                       | towtank/memory: 256Mi   | 900
            /v       | ', sizeLimit: 300Mi'     | towtank/memory: 256Mi   | 900
            /v       | ', sizeLimit: 200Mi'     | towtank/memory: 256Mi   |
            /dev/shm | ''                       | ''                      |
            """)
    void filesInAMemoryEmptyDirCountAsMemory(String path, String size, String memory, Integer killedAt) {
        Rig rig = new Rig(
                pod(
                        "p",
                        "towtank/disk: '0s=0,1h=1Gi', " + memory,
                        "resources: {limits: {memory: 512Mi}}, volumeMounts: [{name: v, mountPath: " + path + "}]",
                        "restartPolicy: Never, volumes: [{name: v, emptyDir: {medium: Memory" + size + "}}]"),
                DISK);

        assertThat(rig.until(killedAt == null ? 7200 : killedAt - 5).get("p").isReady())
                .isTrue();
        if (killedAt != null) {
            assertThat(rig.until(killedAt + 5).get("p").status().containers().toString())
                    .contains("OOMKilled");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            medium: Memory | 0s=0,1h=1Gi | Always | false | true
            sizeLimit: 2Gi | 0s=0,1h=1Gi | Always | false | true
            medium: Memory | 1Gi         | Never  | true  | true
            medium: Memory | 1Gi         | Always | false | false
            medium: Memory | 0s=0,1h=1Gi | Never  | false | false
            medium: ""     | 0s=0,1h=1Gi | Always | false | false
            """)
    void filesThatOutliveTheirContainerAreAGap(
            String emptyDir, String disk, String policy, boolean shared, boolean gap) {
        Rig rig = new Rig(
                pod(
                        "p",
                        "towtank/run-for.main: 10m, towtank/disk.main: '" + disk + "'",
                        "volumeMounts: [{name: v, mountPath: /v}]" + (shared ? "}, {name: other, image: a" : ""),
                        "restartPolicy: " + policy + ", volumes: [{name: v, emptyDir: {" + emptyDir + "}}]"),
                DISK);

        assertThat(rig.until(599).sim.diagnostics()).isEmpty();
        assertThat(rig.until(700).sim.diagnostics())
                .map(Diagnostic::code)
                .isEqualTo(gap ? List.of("emptydir-files") : List.of());
    }

    @Test
    void aPodThatIsDeletedTakesItsFilesWithIt() {
        Rig rig = new Rig(
                filling(
                        "p",
                        "0s=0,1h=1Gi",
                        "volumeMounts: [{name: v, mountPath: /v}]",
                        "volumes: [{name: v, emptyDir: {medium: Memory}}]"),
                DISK);
        rig.until(600).delete("p");

        assertThat(rig.until(700).has("p")).isFalse();
        assertThat(rig.sim.diagnostics()).isEmpty();
    }

    @Test
    void aGroupThatNamesNoDiskHasTheDefault() {
        Rig rig = new Rig(
                filling("p", "0s=0,1h=200Gi", requests("ephemeral-storage: 1Gi"), ""),
                NodeGroup.named("n").allocatable("2", "4Gi").build());

        assertThat(rig.until(60).get("p").isReady()).isTrue();
        assertThat(rig.until(3600).get("p").status().message()).contains("low on resource: ephemeral-storage");
    }

    @Test
    void aContainerIsHeldToItsOwnLimitWhileThePodIsWithinItsSum() {
        String limit = "resources: {limits: {ephemeral-storage: 1Gi}}";
        String pod = pod("p", "towtank/disk.main: 1500Mi", limit + "}, {name: quiet, image: a, " + limit, "");

        assertThat(new Rig(pod, DISK).until(20).events("Evicted"))
                .map(Event::message)
                .containsExactly("Container main exceeded its local ephemeral storage limit \"1Gi\". ");
        assertThat(new Rig(pod + config("localStorageCapacityIsolation: false"), DISK)
                        .until(20)
                        .events("Evicted"))
                .isEmpty();
    }

    @Test
    void theThresholdForImagesFiresFirstAndThePodAboveItsRequestGoes() {
        Rig rig = new Rig(
                filling("large", "60Gi", requests("ephemeral-storage: 60Gi"), "")
                        + filling("leaky", "0s=0,30d=30Gi", requests("ephemeral-storage: 1Gi"), ""),
                DISK);
        long crossing = 25 * 86_400;

        assertThat(rig.until(crossing - 5).events("Evicted")).isEmpty();
        assertThat(rig.until(crossing + 15).get("leaky").status().message())
                .startsWith("The node was low on resource: ephemeral-storage.");
        assertThat(rig.sim.service(EventLoop.class).handled()).isLessThan(60);
        assertThat(rig.get("large").isReady()).isTrue();

        rig.sim.apply(pod("late", "", "resources: {limits: {cpu: 1, memory: 1Gi}}", ""));
        assertThat(rig.until(crossing + 20).get("late").status().message()).contains("[DiskPressure]");
        assertThat(rig.until(crossing + 330).events("NodeHasNoDiskPressure")).hasSize(1);
        assertThat(rig.sim.isSettled()).isTrue();
    }

    @Test
    void aSoftThresholdWaitsForItsOwnGracePeriod() {
        String soft = "evictionSoft: {nodefs.available: 50%}, evictionSoftGracePeriod: {nodefs.available: 2m}";
        Rig rig = new Rig(filling("p", "60Gi", "", "") + config(soft), DISK);

        assertThat(rig.until(119).node("n-1").conditions().isTrue("DiskPressure"))
                .isTrue();
        assertThat(rig.events("Evicted")).isEmpty();
        assertThat(rig.until(131).events("Evicted")).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"medium: Memory, false", "sizeLimit: 2Gi, true"})
    void onlyFilesOnTheDiskOutliveAReboot(String emptyDir, boolean gap) {
        Rig rig = new Rig(
                filling(
                        "p",
                        "0s=0,1h=1Gi",
                        "volumeMounts: [{name: v, mountPath: /v}]",
                        "volumes: [{name: v, emptyDir: {" + emptyDir + "}}]"),
                DISK);
        rig.until(600).sim.rebootNodes("n-1", Duration.ofSeconds(30));

        assertThat(rig.until(700).restarts("p")).isEqualTo(1);
        assertThat(rig.sim.diagnostics()).map(Diagnostic::code).isEqualTo(gap ? List.of("emptydir-files") : List.of());
    }
}
