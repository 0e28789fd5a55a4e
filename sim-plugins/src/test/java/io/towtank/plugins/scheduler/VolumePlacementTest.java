package io.towtank.plugins.scheduler;

import static io.towtank.plugins.scheduler.Rig.configuration;
import static io.towtank.plugins.scheduler.Rig.key;
import static io.towtank.plugins.scheduler.Rig.node;
import static io.towtank.plugins.scheduler.Rig.nodes;
import static io.towtank.plugins.scheduler.Rig.pod;
import static io.towtank.plugins.scheduler.Rig.priorities;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.actor.Latencies;
import io.towtank.core.api.Deletion;
import io.towtank.core.engine.Range;
import io.towtank.core.engine.Timing;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.core.scheduler.Decision;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The volume plugins through time, with the test in the place of the volume controller. */
class VolumePlacementTest {
    private static final String NO_MATCH = "node(s) didn't find available persistent volumes to bind";
    private static final String LOCAL = storageClass("kubernetes.io/no-provisioner", "");
    private static final String DYNAMIC = storageClass("disk.example.com", "");
    private static final String SELECTED_NODE = "volume.kubernetes.io/selected-node";
    private static final String BIND_COMPLETED = "pv.kubernetes.io/bind-completed";

    private static String storageClass(String provisioner, String more) {
        return "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: late}, provisioner: " + provisioner
                + ", volumeBindingMode: WaitForFirstConsumer, " + more + "}";
    }

    private static String claim(String name, int size, String spec) {
        return "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: " + name + "}, spec: {storageClassName:"
                + " late, accessModes: [ReadWriteOnce], resources: {requests: {storage: " + size + "Gi}}, " + spec
                + "}}";
    }

    private static String volume(String name, int size, String spec) {
        return "{apiVersion: v1, kind: PersistentVolume, metadata: {name: " + name + ", labels: {}}, spec:"
                + " {storageClassName: late, accessModes: [ReadWriteOnce], capacity: {storage: " + size + "Gi}, csi:"
                + " {driver: disk.example.com, volumeHandle: " + name + "}, " + spec + "}, status: {phase: Available}}";
    }

    /** A claim, and the volume of the same name to which it is bound. */
    private static String bound(String name, String volumeSpec) {
        return claim(name, 1, "volumeName: " + name)
                        .replace("metadata: {", "metadata: {annotations: {" + BIND_COMPLETED + ": 'yes'}, ")
                + "\n---\n"
                + volume(name, 1, volumeSpec).replace("Available", "Bound");
    }

    private static String on(String node) {
        return "nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname,"
                + " operator: In, values: [" + node + "]}]}]}}";
    }

    private static String using(String... claims) {
        return Stream.of(claims)
                .map(claim -> "{name: " + claim + ", persistentVolumeClaim: {claimName: " + claim + "}}")
                .collect(Collectors.joining(", ", "volumes: [", "]"));
    }

    private static Key<Unstructured> claimKey(String name) {
        return Kind.PERSISTENT_VOLUME_CLAIM.key("default", name);
    }

    /** Each volume that is promised to a claim, as {@code volume=claim}. */
    private static List<String> promises(Rig rig) {
        return rig.sim.server().list(Kind.PERSISTENT_VOLUME).stream()
                .filter(volume -> volume.spec().has("claimRef"))
                .map(volume ->
                        volume.name() + "=" + volume.spec().object("claimRef").string("name"))
                .toList();
    }

    private static void bind(Rig rig, String claim, String volume) {
        rig.sim
                .server()
                .patch(
                        claimKey(claim),
                        old -> old.withSpec(old.spec().with("volumeName", volume))
                                .withMeta(old.meta().withAnnotation(BIND_COMPLETED, "yes")));
    }

    private static List<String> failures(Rig rig) {
        return rig.sim.events().stream()
                .filter(event -> event.reason().equals("FailedScheduling"))
                .map(event -> (event.time() - rig.sim.world().startTime()) / Times.SECOND + " " + event.message())
                .toList();
    }

    @Test
    void theSmallerClaimChoosesFirstAndEachTakesTheSmallestVolumeLeft() {
        Rig rig = new Rig(
                node("w", 1),
                LOCAL,
                volume("huge", 9, ""),
                volume("exact", 2, ""),
                volume("tiny", 1, ""),
                volume("next", 4, ""),
                volume("large", 5, ""),
                volume("elsewhere", 3, on("m")),
                claim("three", 3, ""),
                claim("two", 2, ""),
                claim("four", 4, ""),
                pod("p", 1, using("four", "three", "two")));

        assertThat(promises(rig)).containsExactlyInAnyOrder("exact=two", "next=three", "large=four");
    }

    @Test
    void aVolumeMustHaveTheClaimsClassModesAndLabelsAndBeFree() {
        String plain = volume("v", 1, "");
        String fitting = plain.replace("labels: {}", "labels: {tier: gold}");
        Function<String, Decision> attempt = volume -> new Rig(
                        node("w", 1),
                        LOCAL,
                        volume,
                        claim("data", 1, "selector: {matchLabels: {tier: gold}}"),
                        pod("p", 1, using("data")))
                .last("p");

        assertThat(attempt.apply(fitting).node()).isEqualTo("w");
        assertThat(List.of(
                        plain,
                        fitting.replace("late", "other"),
                        fitting.replace("ReadWriteOnce", "ReadOnlyMany"),
                        fitting.replace("capacity", "volumeMode: Block, capacity"),
                        fitting.replace("capacity", "volumeAttributesClassName: fast, capacity"),
                        fitting.replace("capacity", "claimRef: {namespace: default, name: other}, capacity"),
                        fitting.replace("Available", "Released")))
                .allSatisfy(
                        volume -> assertThat(attempt.apply(volume).message()).contains("1 " + NO_MATCH));
    }

    @Test
    void aVolumeThatIsPromisedToTheClaimDecidesTheNodeUnlessItWasToAnEarlierOne() {
        Function<String, Decision> attempt = uid -> new Rig(
                        nodes(2, 1),
                        LOCAL,
                        volume("free", 1, on("n0")),
                        volume("promised", 9, on("n1") + ", claimRef: {namespace: default, name: data, " + uid + "}"),
                        claim("data", 1, ""),
                        pod("p", 1, using("data")))
                .last("p");

        assertThat(attempt.apply("").rejected()).containsOnlyKeys("n0");
        assertThat(attempt.apply("uid: earlier").rejected()).containsOnlyKeys("n1");
    }

    /** Writes take a second, so that only the scheduler's memory holds its choices. */
    private static Rig withSlowWrites(String... documents) {
        Timing slow = Timing.instant().with(Latencies.API_CALL, new Range(Times.SECOND, Times.SECOND));
        return new Rig(builder -> builder.timing(slow), documents);
    }

    @Test
    void aChoiceHoldsBeforeTheApiShowsIt() {
        Rig taken = withSlowWrites(
                node("w", 9),
                LOCAL,
                volume("v", 1, ""),
                claim("a", 1, ""),
                claim("b", 1, ""),
                pod("first", 1, using("a")),
                pod("sharer", 1, using("a")),
                pod("rival", 1, using("b")));
        Rig selected = withSlowWrites(
                nodes(2, 9), DYNAMIC, claim("a", 1, ""), pod("first", 1, using("a")), pod("sharer", 1, using("a")));

        assertThat(taken.last("sharer").node()).isEqualTo("w");
        assertThat(taken.last("rival").message()).contains(NO_MATCH);
        assertThat(selected.last("sharer").node())
                .isEqualTo(selected.last("first").node());
        assertThat(selected.last("sharer").rejected()).hasSize(1);
    }

    @Test
    void aVolumeIsMadeOnlyWhereItsClassAllows() {
        String allowed = "allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [a, b]}, {key: rack, values:"
                + " [r]}]}, {matchLabelExpressions: [{key: zone, values: [d]}]}]";
        Rig rig = new Rig(
                node("both", 1, "zone: b, rack: r", ""),
                node("rackless", 1, "zone: a", ""),
                node("outside", 1, "zone: c, rack: r", ""),
                node("second", 1, "zone: d", ""),
                storageClass("disk.example.com", allowed),
                claim("data", 1, ""),
                pod("p", 1, using("data")));

        assertThat(rig.last("p").rejected()).containsOnlyKeys("rackless", "outside");
    }

    @Test
    void aNewVolumeClassOrLabelWakesThePod() {
        Rig rig = new Rig(node("w", 1), claim("data", 1, ""), pod("p", 1, using("data")));
        assertThat(rig.last("p").message()).contains("pod has unbound immediate PersistentVolumeClaims");

        rig.apply(claim("other", 1, ""));
        assertThat(rig.about("p")).hasSize(1);

        rig.apply(LOCAL);
        rig.apply(volume("v", 1, on("w").replace("kubernetes.io/hostname", "rack")));
        assertThat(rig.about("p")).hasSize(3);

        rig.apply(node("w", 1, "rack: w", ""));
        assertThat(promises(rig)).containsExactly("v=data");
    }

    @Test
    void thePodIsBoundOnTheFirstSecondAfterAllItsClaims() {
        Rig rig = new Rig(
                node("w", 1),
                LOCAL,
                volume("x", 1, ""),
                volume("z", 2, ""),
                claim("a", 1, ""),
                claim("b", 2, ""),
                pod("p", 1, using("a", "b")));
        bind(rig, "b", "z");
        rig.run(3500);
        bind(rig, "a", "x");
        rig.run(499);
        assertThat(rig.nodeOf("p")).isEmpty();

        rig.run(1);
        assertThat(rig.nodeOf("p")).isEqualTo("w");

        rig.run(700_000);
        assertThat(failures(rig)).isEmpty();
    }

    private static Rig provisioning(String... more) {
        Rig rig = new Rig(
                node("w", 1), DYNAMIC, claim("data", 1, ""), pod("p", 1, using("data")), String.join("\n---\n", more));
        rig.run(2500);
        return rig;
    }

    private static void assertFails(Rig rig, int second, String why) {
        rig.run(second * 1000L - 2500);
        assertThat(failures(rig))
                .containsExactly(second + " running PreBind plugin \"VolumeBinding\": binding volumes: " + why);
    }

    @Test
    void theWaitEndsAfterTenMinutesOrAsConfigured() {
        assertFails(provisioning(), 600, "context deadline exceeded");
        assertFails(
                provisioning(configuration(
                        "profiles: [{pluginConfig: [{name: VolumeBinding, args: {bindTimeoutSeconds: 7}}]}]")),
                7,
                "context deadline exceeded");
    }

    @Test
    void aProvisionerThatGivesUpFreesThePodForAnotherNode() {
        Rig rig = provisioning();
        rig.sim
                .server()
                .patch(
                        claimKey("data"),
                        claim -> claim.withMeta(claim.meta()
                                .withAnnotations(claim.meta().annotations().without(SELECTED_NODE))));
        assertFails(rig, 3, "provisioning failed for PVC \"data\"");

        rig.apply(node("roomier", 9));
        rig.run(5000);
        assertThat(rig.sim.server().get(claimKey("data")).meta().annotations().string(SELECTED_NODE))
                .isEqualTo("roomier");
    }

    @Test
    void theWaitFailsWhenTheNodeGoesOrTheVolumeIsMadeElsewhere() {
        Rig nodeless = provisioning();
        nodeless.sim.server().delete(Kind.NODE.key("w"), Deletion.DEFAULT);
        nodeless.run(500);
        assertThat(failures(nodeless)).singleElement().asString().contains("failed to get node \"w\"");

        Rig elsewhere = provisioning();
        bind(elsewhere, "data", "v");
        elsewhere.run(2000);
        elsewhere.apply(volume("v", 1, on("m")));
        elsewhere.run(500);
        assertThat(failures(elsewhere))
                .singleElement()
                .asString()
                .startsWith("5 ")
                .contains("pv \"v\" node affinity doesn't match node \"w\"");
    }

    @Test
    void aVolumeWhosePromiseIsTakenBackIsFreeAgain() {
        Rig rig = new Rig(node("w", 2), LOCAL, volume("v", 1, ""), claim("data", 1, ""), pod("p", 1, using("data")));
        rig.run(2500);
        rig.sim
                .server()
                .patch(
                        Kind.PERSISTENT_VOLUME.key("v"),
                        volume -> volume.withSpec(volume.spec().without("claimRef")));
        assertFails(rig, 3, "ClaimRef got reset for pv \"v\"");

        rig.apply(claim("other", 1, ""), pod("q", 1, using("other")));
        assertThat(promises(rig)).containsExactly("v=other");
    }

    @Test
    void aNodeGivesBothReasonsForABoundAndAnUnboundClaim() {
        Rig rig = new Rig(node("w", 1), LOCAL, bound("a", on("m")), claim("b", 1, ""), pod("p", 1, using("a", "b")));

        assertThat(rig.last("p").rejected().get("w").reasons())
                .containsExactly("node(s) didn't match PersistentVolume's node affinity", NO_MATCH);
    }

    @Test
    void anEphemeralVolumeWaitsForAClaimThatItsPodOwns() {
        Rig rig = new Rig(
                node("w", 1),
                DYNAMIC,
                pod(
                        "p",
                        1,
                        "volumes: [{name: tmp, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce],"
                                + " resources: {requests: {storage: 1Gi}}}}}}]"));
        assertThat(rig.last("p").message())
                .contains("waiting for ephemeral volume controller to create the persistentvolumeclaim \"p-tmp\"");

        rig.apply(claim("p-tmp", 1, ""));
        assertThat(rig.last("p").message())
                .contains("PVC default/p-tmp was not created for pod default/p (pod is not owner)");

        rig.apply(claim("p-tmp", 1, "")
                .replace(
                        "metadata: {",
                        "metadata: {ownerReferences: [{apiVersion: v1, kind: Pod, name: p, controller: true, uid: "
                                + rig.get("p").uid() + "}], "));
        assertThat(rig.last("p").node()).isEqualTo("w");
    }

    @Test
    void aReadWriteOncePodClaimPassesOnWhenItsUserGoesOrIsPreempted() {
        String cluster = String.join(
                "\n---\n",
                priorities(),
                node("w", 9),
                bound("data", "").replace("ReadWriteOnce", "ReadWriteOncePod"),
                pod("user", 1, "nodeName: w, " + using("data")),
                pod("other", 1, "nodeName: w"));
        Rig rig = new Rig(cluster, pod("p", 1, using("data")));
        rig.delete("other", 0);
        assertThat(rig.about("p")).hasSize(1);

        rig.delete("user", 0);
        assertThat(rig.nodeOf("p")).isEqualTo("w");
        assertThat(new Rig(cluster, pod("p", 1, "priorityClassName: p1, " + using("data")))
                        .about("p")
                        .get(0)
                        .victims())
                .containsExactly(key("user"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        gcePersistentDisk    | pdName: a                                   | pdName: a, readOnly: true             | true
        gcePersistentDisk    | pdName: a, readOnly: true                   | pdName: a                             | true
        gcePersistentDisk    | pdName: a, readOnly: true                   | pdName: a, readOnly: true             | false
        gcePersistentDisk    | pdName: a                                   | pdName: b                             | false
        awsElasticBlockStore | volumeID: a, readOnly: true                 | volumeID: a, readOnly: true           | true
        awsElasticBlockStore | volumeID: a                                 | volumeID: b                           | false
        iscsi                | iqn: iqn.2001-04.com.example:a              | iqn: iqn.2001-04.com.example:a        | true
        iscsi                | iqn: iqn.2001-04.com.example:a              | iqn: iqn.2001-04.com.example:b        | false
        rbd                  | image: a, monitors: [m1, m2]                | image: a, monitors: [m2], pool: rbd   | true
        rbd                  | image: a, monitors: [m1]                    | image: a, monitors: [m2]              | false
        rbd                  | image: a, monitors: [m1]                    | image: a, monitors: [m1], pool: other | false
        rbd                  | image: a, monitors: [m1]                    | image: b, monitors: [m1]              | false
        """)
    void aDiskHasOneWriterOnANode(String type, String there, String wanted, boolean conflicts) {
        String volume = "volumes: [{name: v, " + type + ": {%s}}]";
        Rig rig = new Rig(
                node("w", 9),
                pod("x", 1, "nodeName: w, " + volume.formatted(there)),
                pod("p", 1, volume.formatted(wanted)));
        assertThat(failures(rig))
                .hasSize(conflicts ? 1 : 0)
                .allMatch(why -> why.contains("1 node(s) had no available disk"));

        rig.delete("x", 0);
        assertThat(rig.nodeOf("p")).isEqualTo("w");
    }

    private static String limit(int count) {
        return "{apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: w}, spec: {drivers: [{name:"
                + " disk.example.com, nodeID: w, allocatable: {count: " + count + "}}]}}";
    }

    @Test
    void anAttachmentWithoutAPodAndAVolumeYetToBeMadeCountTowardsTheLimit() {
        Rig rig = new Rig(
                node("w", 9),
                limit(1),
                DYNAMIC,
                volume("left", 1, "").replace("Available", "Released"),
                "{apiVersion: storage.k8s.io/v1, kind: VolumeAttachment, metadata: {name: left}, spec: {nodeName: w,"
                        + " attacher: disk.example.com, source: {persistentVolumeName: left}}}",
                claim("data", 1, ""),
                pod("p", 1, using("data")));
        assertThat(rig.last("p").message()).contains("1 node(s) exceed max volume count");

        rig.sim.server().delete(Kind.VOLUME_ATTACHMENT.key("left"), Deletion.DEFAULT);
        rig.run(0);
        assertThat(rig.last("p").node()).isEqualTo("w");
    }

    @Test
    void theLimitWaitsForAPodWithAVolumeToGoForAHigherLimitOrForANewNode() {
        List<Consumer<Rig>> changes =
                List.of(rig -> rig.delete("user", 0), rig -> rig.apply(limit(2)), rig -> rig.apply(node("m", 1)));
        for (Consumer<Rig> change : changes) {
            Rig rig = new Rig(
                    node("w", 9),
                    limit(1),
                    bound("a", ""),
                    bound("b", ""),
                    pod("user", 1, "nodeName: w, " + using("a")),
                    pod("plain", 1, "nodeName: w"),
                    pod("p", 1, using("b")));
            rig.delete("plain", 0);
            change.accept(rig);

            assertThat(rig.about("p")).hasSize(2);
            assertThat(rig.nodeOf("p")).isNotEmpty();
        }
    }

    @Test
    void aVolumesOldZoneLabelsHoldAgainstANodesNewOnesUntilEitherChanges() {
        String old = "labels: {failure-domain.beta.kubernetes.io/zone: a, failure-domain.beta.kubernetes.io/region: r}";
        String labels = Labels.REGION + ": r, " + Labels.ZONE + ": ";
        List<Consumer<Rig>> changes = List.of(
                rig -> rig.apply(node("w", 1, labels + "a", "")),
                rig -> rig.sim
                        .server()
                        .patch(
                                Kind.PERSISTENT_VOLUME.key("data"),
                                volume -> volume.withMeta(volume.meta().withLabels(Labels.of(Labels.ZONE, "b")))));
        for (Consumer<Rig> change : changes) {
            Rig rig = new Rig(
                    node("w", 1, labels + "b", ""),
                    bound("data", "").replace("labels: {}", old),
                    pod("p", 1, using("data")));
            assertThat(rig.last("p").message()).contains("1 node(s) had no available volume zone");

            change.accept(rig);
            rig.run(0);
            assertThat(rig.nodeOf("p")).isEqualTo("w");
        }
    }

    @Test
    void volumeZoneRefusesWhatVolumeBindingWouldHaveRefusedFirst() {
        Function<String, String> refusal = objects -> new Rig(
                        Rig.configuration("profiles: [{plugins: {multiPoint: {disabled: [{name: VolumeBinding},"
                                + " {name: VolumeRestrictions}, {name: NodeVolumeLimits}]}}}]"),
                        node("w", 1),
                        objects,
                        pod("p", 1, using("data")))
                .last("p")
                .message();
        String claim = claim("data", 1, "");

        assertThat(refusal.apply(LOCAL)).contains("persistentvolumeclaim \"data\" not found");
        assertThat(refusal.apply(claim("data", 1, "volumeName: lost"))).contains("persistentvolume \"lost\" not found");
        assertThat(refusal.apply(claim)).contains("storageclass.storage.k8s.io \"late\" not found");
        assertThat(refusal.apply(claim.replace("late", "''")))
                .contains("PersistentVolumeClaim had no pv name and storageClass name");
        assertThat(refusal.apply(claim + "\n---\n" + LOCAL.replace("WaitForFirstConsumer", "Immediate")))
                .contains("PersistentVolume had no name");
    }

    @Test
    void aVolumeThatIsDeletedOrTakenIsNoLongerOffered() {
        Rig rig = new Rig(
                node("w", 9),
                LOCAL,
                volume("first", 1, ""),
                volume("deleted", 2, ""),
                volume("taken", 3, ""),
                volume("last", 4, ""),
                claim("a", 1, ""),
                claim("b", 1, ""),
                pod("p", 1, using("a")));
        rig.sim.server().delete(Kind.PERSISTENT_VOLUME.key("deleted"), Deletion.DEFAULT);
        rig.apply(volume("taken", 3, "claimRef: {namespace: default, name: other}"));
        rig.apply(pod("q", 1, using("b")));

        assertThat(promises(rig)).containsExactlyInAnyOrder("first=a", "taken=other", "last=b");
    }

    @Test
    void aVolumeThatIsTakenDuringTheWriteFailsTheAttemptAndKeepsItsClaim() {
        Rig rig = withSlowWrites(
                node("w", 1), LOCAL, volume("v", 1, ""), claim("data", 1, ""), pod("p", 1, using("data")));
        rig.apply(volume("v", 1, "claimRef: {namespace: default, name: other}"));
        rig.run(2000);

        assertThat(promises(rig)).containsExactly("v=other");
        assertThat(failures(rig)).first().asString().contains("the object has been modified");
    }

    @Test
    void aClaimThatIsBeingDeletedOrWhoseVolumeIsGoneKeepsThePodOff() {
        Rig rig = new Rig(
                node("w", 1),
                bound("a", ""),
                bound("b", "").replace("metadata: {", "metadata: {finalizers: [example.com/keep], "));
        rig.sim.server().delete(Kind.PERSISTENT_VOLUME.key("a"), Deletion.DEFAULT);
        rig.sim.server().delete(claimKey("b"), Deletion.DEFAULT);
        rig.apply(pod("p", 1, using("a")), pod("q", 1, using("b")));
        assertThat(rig.last("p").message()).contains("persistentvolume \"a\" not found");
        assertThat(rig.last("q").message()).contains("persistentvolumeclaim \"b\" is being deleted");
    }

    @Test
    void anotherDriversVolumesDoNotCountTowardsTheLimit() {
        Rig rig = new Rig(
                node("w", 9),
                limit(1),
                bound("a", "").replace("disk.example", "file.example"),
                bound("b", ""),
                pod("user", 1, "nodeName: w, " + using("a")),
                pod("p", 1, using("b")));

        assertThat(rig.nodeOf("p")).isEqualTo("w");
    }

    @Test
    void whatIsNotModelledEarnsAWarning() {
        Rig rig = new Rig(
                configuration(
                        "profiles: [{pluginConfig: [{name: VolumeBinding, args: {shape: [{utilization: 0, score: 0}]}}]}]"),
                node("w", 9),
                DYNAMIC,
                limit(9),
                claim("new", 1, ""),
                "{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: disk.example.com}, spec: {storageCapacity: true}}",
                bound("old", "").replaceAll("csi: \\{.*?}", "awsElasticBlockStore: {volumeID: a}"),
                pod("p", 1, using("new", "old")),
                pod("q", 1, "volumes: [{name: v, gcePersistentDisk: {pdName: a}}]"));

        assertThat(String.join("\n", rig.sim.warnings()))
                .contains(
                        "VolumeBinding's shape",
                        "storage capacity tracking",
                        "(awsElasticBlockStore)",
                        "(gcePersistentDisk)");
    }
}
