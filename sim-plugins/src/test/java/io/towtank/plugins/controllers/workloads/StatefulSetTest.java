package io.towtank.plugins.controllers.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.api.Deletion;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatefulSetTest {
    private static final Kind<Unstructured> KIND = Kind.STATEFUL_SET;
    private static final String STORAGE = "---\n"
            + "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: s}, provisioner:"
            + " example.com/disk}\n";
    private static final String CLAIMS =
            "volumeClaimTemplates: [{metadata: {name: data}, spec: {storageClassName: s, accessModes: [ReadWriteOnce],"
                    + " resources: {requests: {storage: 1Gi}}}}]";

    private static Rig withClaims(String policy) {
        return new Rig(STORAGE
                        + Rig.app(
                                "StatefulSet",
                                "replicas: 3, persistentVolumeClaimRetentionPolicy: {" + policy + "}, " + CLAIMS))
                .settle();
    }

    @Test
    void claimsOutliveTheirPodsByDefault() {
        Rig rig = withClaims("");
        assertThat(rig.all(Kind.POD).get(1).claimNames()).containsExactly("data-w-1");

        rig.set(KIND, "replicas", 1).settle().sim.server().delete(KIND.key("w"), Deletion.DEFAULT);

        assertThat(rig.settle().all(Kind.POD)).isEmpty();
        assertThat(rig.names(Kind.PERSISTENT_VOLUME_CLAIM)).containsExactly("data-w-0", "data-w-1", "data-w-2");
    }

    @Test
    void theRetentionPolicyDeletesClaimsWhenScaledOrDeleted() {
        Rig rig = withClaims("whenScaled: Delete, whenDeleted: Delete");

        assertThat(rig.set(KIND, "replicas", 1).settle().names(Kind.PERSISTENT_VOLUME_CLAIM))
                .containsExactly("data-w-0");
        assertThat(rig.set(KIND, "replicas", 2).settle().all(Kind.POD))
                .hasSize(2)
                .allMatch(Pod::isReady);
        rig.sim.server().delete(KIND.key("w"), Deletion.DEFAULT);
        assertThat(rig.settle().all(Kind.PERSISTENT_VOLUME_CLAIM)).isEmpty();
    }

    @Test
    void aFailedPodBelowThePartitionReturnsWithTheOldTemplate() {
        Rig rig = new Rig(Rig.app("StatefulSet", "replicas: 3, updateStrategy: {rollingUpdate: {partition: 2}}"))
                .settle();
        rig.setImage(KIND, "app:2").settle().fail(rig.all(Kind.POD).get(0));

        assertThat(rig.settle().images()).containsExactly("app:1", "app:1", "app:2");
        assertThat(rig.messages("RecreatingFailedPod"))
                .containsExactly("StatefulSet default/w is recreating failed Pod w-0");
    }

    @Test
    void inParallelAPodThatCannotBeCreatedHoldsUpScalingDown() {
        String quota = "---\n{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {pods: '2'}}}\n";
        Rig rig = new Rig(quota + Rig.app("StatefulSet", "replicas: 2, podManagementPolicy: Parallel")).settle();

        rig.set(KIND, "ordinals", Fields.of("start", 1)).sim.runFor(Duration.ofMinutes(10));
        assertThat(rig.names(Kind.POD)).containsExactly("w-0", "w-1");

        rig.sim.delete("resourcequota/q");
        rig.sim.runFor(Duration.ofMinutes(30));
        assertThat(rig.names(Kind.POD)).containsExactly("w-1", "w-2");
    }

    @Test
    void onDeleteUpdatesOnlyThePodsThatAreDeleted() {
        Rig rig = new Rig(Rig.app("StatefulSet", "replicas: 2, updateStrategy: {type: OnDelete}")).settle();
        rig.setImage(KIND, "app:2").settle().sim.server().delete(Kind.POD.key("w-0"), Deletion.DEFAULT);

        assertThat(rig.settle().images()).containsExactly("app:2", "app:1");
    }

    @Test
    void eachOrdinalFromTheStartWaitsUntilTheOneBeforeIsAvailable() {
        Rig rig = new Rig(Rig.app("StatefulSet", "replicas: 3, minReadySeconds: 10, ordinals: {start: 5}")).settle();

        assertThat(rig.names(Kind.POD)).containsExactly("w-5", "w-6", "w-7");
        assertThat(rig.times("SuccessfulCreate")).containsExactly(0L, 12L, 24L);
    }

    @Test
    void aTemplateUsedBeforeGetsItsRevisionBackAndUnusedOnesAreCut() {
        Rig rig = new Rig(Rig.app("StatefulSet", "revisionHistoryLimit: 1")).settle();
        Object first = rig.get(KIND).status().get("currentRevision");

        rig.setImage(KIND, "app:2").settle().setImage(KIND, "app:1").settle();
        assertThat(rig.get(KIND).status().get("currentRevision")).isEqualTo(first);

        assertThat(rig.setImage(KIND, "app:3").settle().all(Kind.CONTROLLER_REVISION))
                .extracting(revision -> revision.body().get("revision"))
                .containsExactly(3L, 4L);
    }

    @Test
    void creationsThatFailOnATakenNameFillTheQuotaUntilItsRecount() {
        Rig rig = new Rig("{apiVersion: v1, kind: ResourceQuota, metadata: {name: w}, spec: {hard: {pods: 4}}}\n"
                        + Rig.app("StatefulSet", "replicas: 1"))
                .run(10);

        rig.sim
                .server()
                .patch(
                        Kind.POD.key("w-0"),
                        pod -> pod.withMeta(pod.meta().withLabels(pod.labels().with("app", "stray"))));
        rig.run(10).set(Kind.STATEFUL_SET, "replicas", 0).run(270);

        assertThat(rig.names(Kind.POD)).containsExactly("w-0");
        assertThat(rig.get(Kind.RESOURCE_QUOTA).status().object("used").get("pods"))
                .isEqualTo("4");
        assertThat(rig.run(20).get(Kind.RESOURCE_QUOTA).status().object("used").get("pods"))
                .isEqualTo("1");
    }

    @Test
    void scalingDownDoesNotCompleteAPartitionedUpdate() {
        Rig rig = new Rig(Rig.app(
                "StatefulSet",
                "replicas: 3, podManagementPolicy: Parallel, updateStrategy: {rollingUpdate: {partition: 1}}"));
        rig.settle()
                .setImage(Kind.STATEFUL_SET, "app:2")
                .settle()
                .set(Kind.STATEFUL_SET, "replicas", 2)
                .settle();

        rig.sim.server().delete(Kind.POD.key("w-0"), Deletion.DEFAULT);

        assertThat(rig.settle().images()).containsExactly("app:1", "app:2");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void thePodsOfOneBatchAreCreatedInAnyOrder(int replicasBefore) {
        Set<String> orders = new HashSet<>();

        for (long seed = 1; seed <= 12; seed++) {
            Rig rig =
                    new Rig(seed, Rig.app("StatefulSet", "podManagementPolicy: Parallel, replicas: " + replicasBefore));
            rig.settle().set(Kind.STATEFUL_SET, "replicas", 4).settle();
            orders.add(String.join("", rig.messages("SuccessfulCreate")).replaceAll("\\D", ""));
        }

        assertThat(orders).containsExactlyInAnyOrder("0123", "0213");
    }
}
