package io.towtank.scenarios;

import static io.towtank.scenarios.Samples.document;
import static io.towtank.scenarios.Samples.edited;
import static io.towtank.scenarios.Samples.onPool;
import static io.towtank.scenarios.Samples.play;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Manifests;
import io.towtank.core.journal.Event;
import io.towtank.core.model.Times;
import io.towtank.scenarios.whatif.Capacity;
import io.towtank.scenarios.whatif.WhatIf;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AttachDetachTest {
    private static final String DISK = """
        ---
        {apiVersion: v1, kind: PersistentVolume, metadata: {name: disk},
          spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: disk.example.com, volumeHandle: d}}}
        ---
        {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data},
          spec: {accessModes: [ReadWriteOnce], volumeName: disk, resources: {requests: {storage: 1Gi}}}}
        """;
    private static final String VOLUMES = "volumes: [{name: d, persistentVolumeClaim: {claimName: data}}]";
    private static final String ERROR = "Multi-Attach error for volume \"disk\" Volume is already ";

    private static String user(String name, String node) {
        return Samples.pod(name, node).replace("spec: {", "spec: {" + VOLUMES + ", ");
    }

    /** The pod {@code old} runs on pool-1, and {@code new} comes to that node after 3 minutes. */
    private static Result move(String disk, String node, String steps, String more) {
        String all = Stream.of(
                        "{at: 3m, apply: " + user("new", node) + "}",
                        steps.replace("FAIL", "{at: 1m, failNode: pool-1}")
                                .replace("FORCE", "{at: 2m, delete: {target: pod/old, gracePeriodSeconds: 0}}"))
                .collect(Collectors.joining(", "));
        return play("steps: [" + all + "]\n" + more, disk, document(user("old", "pool-1")));
    }

    private static List<Event> events(Result result, String reason) {
        return result.simulation().events().stream()
                .filter(event ->
                        event.reason().equals(reason) && event.about().name().equals("new"))
                .toList();
    }

    private static String minuteOfStart(Result result) {
        long start = result.simulation().world().startTime();
        return events(result, "Started").stream()
                .map(event -> String.valueOf((event.time() - start) / Times.MINUTE))
                .findFirst()
                .orElse("never");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pool-1 | '' | 3
            pool-2 | '' | never
            pool-2 | '{at: 5m, delete: {target: pod/old}}' | 5
            pool-2 | FORCE | 3
            pool-2 | FAIL | never
            pool-2 | FAIL, FORCE | 8
            pool-2 | 'FAIL, FORCE, {at: 4m, recoverNode: pool-1}' | 4
            pool-2 | 'FAIL, FORCE, {at: 4m, delete: {target: node/pool-1}}' | 8
            pool-2 | 'FAIL, {at: 9m, patch: {target: node/pool-1, merge: {spec: {taints: [{key: node.kubernetes.io/out-of-service, effect: NoExecute}]}}}}' | 9
            pool-2 | '{at: 2m30s, stopComponent: controllers}, FORCE, {at: 6m, startComponent: controllers}' | 6
            """)
    void aPodStartsWhenItsDiskHasLeftTheOtherNode(String node, String steps, String minute) {
        assertThat(minuteOfStart(move(DISK, node, steps, ""))).isEqualTo(minute);
    }

    @Test
    void theErrorIsToldOnceInTheRealControllersWords() {
        assertThat(events(move(DISK, "pool-2", "FAIL", ""), "FailedAttachVolume"))
                .extracting(Event::message)
                .containsExactly(ERROR + "used by pod(s) old");
        assertThat(events(move(DISK, "pool-2", "FAIL, FORCE", ""), "FailedAttachVolume"))
                .extracting(Event::message)
                .containsExactly(ERROR + "exclusively attached to one node and can't be attached to another");
    }

    @Test
    void theFlagKeepsADiskOnADeadNode() {
        String flag = "controllers: {flags: {disable-force-detach-on-timeout: true}}";

        assertThat(minuteOfStart(move(DISK, "pool-2", "FAIL, FORCE", flag))).isEqualTo("never");
    }

    @Test
    void someVolumesNeverWait() {
        String driver = document(
                "{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: disk.example.com}, spec: {attachRequired: false}}");

        assertThat(List.of(DISK + driver, DISK.replace("Once", "Many"), DISK.replace("disk.example", "nfs.example")))
                .allSatisfy(disk ->
                        assertThat(minuteOfStart(move(disk, "pool-2", "", ""))).isEqualTo("3"));
    }

    @Test
    void aRunningPodOfADumpHasItsDisk() {
        String running = user("old", "pool-1").replaceFirst("}$", ", status: {phase: Running}}");
        Result result = play("", DISK, document(user("new", "pool-2")), document(running));

        assertThat(minuteOfStart(result)).isEqualTo("never");
    }

    @Test
    void aDiskWithoutAClaimIsAGapOnItsSecondNode() {
        UnaryOperator<String> inline = pod ->
                document(pod.replace("persistentVolumeClaim: {claimName: data}", "gcePersistentDisk: {pdName: d}"));

        assertThat(play("", inline.apply(user("old", "pool-1")), inline.apply(user("new", "pool-2")))
                        .gaps())
                .extracting(ListedGap::code)
                .containsExactly("inline-disk");
    }

    @Test
    void surviveNamesTheCause() {
        String app = Samples.WEB.replace("replicas: 3", "replicas: 1") + "      " + VOLUMES + "\n";

        assertThat(WhatIf.of(onPool("", DISK, app)).survive("node").toText())
                .contains("Multi-Attach error, as the old pod stays Terminating");
    }

    @Test
    void capacityCountsNoCopyThatWouldWaitForTheDisk() {
        Capacity capacity = WhatIf.of(onPool("", DISK)).capacity(Manifests.parse(user("p", ""), "pod"), "pod");

        assertThat(capacity.fits()).isEqualTo(1);
        assertThat(capacity.toText()).contains("Multi-Attach");
    }

    @Test
    void theStrategyRecreateEndsTheBundledRollout() {
        Result result = edited("rollout-waits-for-its-disk", "RollingUpdate", "Recreate")
                .play();

        assertThat(Samples.pods(result))
                .singleElement()
                .matches(pod ->
                        pod.isReady() && pod.spec().containers().get(0).image().equals("wiki:2"));
    }
}
