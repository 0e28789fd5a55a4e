package io.towtank.scenarios.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.kubernetes.client.proto.Meta;
import io.kubernetes.client.proto.Runtime.TypeMeta;
import io.kubernetes.client.proto.Runtime.Unknown;
import io.kubernetes.client.proto.V1;
import io.towtank.core.Workload;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Fields;
import io.towtank.scenarios.server.types.Protobuf;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Arrays;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The other side is the official Java client's generated messages. */
@Timeout(120)
class ProtobufTest {
    private static final String TYPE = "application/vnd.kubernetes.protobuf";

    @AutoClose
    private final HttpsRig rig = new HttpsRig();

    @Test
    void aZeroCountsOnlyInAPointerAndEmbeddedFieldsAreInlined() {
        V1.PodSpec.Builder spec = V1.PodSpec.newBuilder()
                .setHostNetwork(false)
                .setHostname("")
                .setAutomountServiceAccountToken(false)
                .setTerminationGracePeriodSeconds(0)
                .addContainers(V1.Container.newBuilder().setName("c").setImage("app"))
                .addVolumes(V1.Volume.newBuilder()
                        .setName("v")
                        .setVolumeSource(
                                V1.VolumeSource.newBuilder().setEmptyDir(V1.EmptyDirVolumeSource.newBuilder())));
        V1.Pod pod = V1.Pod.newBuilder()
                .setMetadata(Meta.ObjectMeta.newBuilder().setName("p"))
                .setSpec(spec)
                .build();

        Fields stored = post(Rig.PODS, envelope("v1", "Pod", pod.toByteString()))
                .is(201)
                .body()
                .object("spec");

        assertThat(stored.keys()).doesNotContain("hostNetwork", "hostname");
        assertThat(stored.get("automountServiceAccountToken")).isEqualTo(false);
        assertThat(stored.get("terminationGracePeriodSeconds")).isEqualTo(0L);
        assertThat(stored.objects("volumes")).containsExactly(Fields.of("name", "v", "emptyDir", Fields.EMPTY));
    }

    @Test
    void aClientThatInsistsGetsListsErrorsAndWatchesInProtobuf() throws Exception {
        rig.sim.apply(Workload.deployment("web", 1));
        rig.sim.runUntilSettled();

        V1.Pod pod = V1.PodList.parseFrom(content(get(Rig.PODS).readAllBytes())).getItems(0);
        assertThat(pod.getStatus().getPhase()).isEqualTo("Running");
        assertThat(Meta.Status.parseFrom(content(get(Rig.PODS + "/none").readAllBytes()))
                        .getCode())
                .isEqualTo(404);
        try (DataInputStream frames = new DataInputStream(get(Rig.PODS + "?watch=true"))) {
            Meta.WatchEvent event = Meta.WatchEvent.parseFrom(frames.readNBytes(frames.readInt()));
            assertThat(event.getType()).isEqualTo("ADDED");
            assertThat(V1.Pod.parseFrom(content(event.getObject().getRaw().toByteArray())))
                    .isEqualTo(pod);
        }
        rig.reply(rig.request(Rig.PODS).header("Accept", TYPE + ", */*")).is(200);
    }

    @Test
    void aSchemaWithUnionsAndRawValuesSurvivesBothWays() {
        Fields definition = Json.parse("""
                {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
                 "metadata": {"name": "a.b.c", "creationTimestamp": "2025-01-01T00:00:00Z"},
                 "spec": {"versions": [{"name": "v1", "served": false, "schema": {"openAPIV3Schema": {"properties": {
                   "list": {"items": {"minimum": 0, "maximum": 1.5, "enum": [1, "a"]}, "default": [1]},
                   "open": {"additionalProperties": true},
                   "closed": {"additionalProperties": false},
                   "map": {"additionalProperties": {"type": "string"}}}}}}]}}""", "definition");

        assertThat(Protobuf.decode(Protobuf.encode(definition))).isEqualTo(definition);
    }

    @Test
    void malformedBodiesAndCustomKindsAreRefused() throws Exception {
        rig.sim.apply(Rig.DEFINITION);
        String websites = "/apis/example.com/v1/namespaces/default/websites";

        assertThat(post(Rig.PODS, new byte[] {'{', '}'}).is(400).at("message")).contains("expected prefix");
        assertThat(post(Rig.PODS, envelope("v1", "Pod", ByteString.copyFrom(new byte[] {10, 99, 1})))
                        .is(400)
                        .at("message"))
                .contains("malformed");
        post(websites, envelope("example.com/v1", "Website", ByteString.EMPTY)).is(415);
        assertThat(Meta.Status.parseFrom(content(get(websites).readAllBytes())).getCode())
                .isEqualTo(406);
    }

    private Rig.Reply post(String path, byte[] body) {
        return rig.reply(
                rig.request(path).header("Content-Type", TYPE).POST(HttpRequest.BodyPublishers.ofByteArray(body)));
    }

    private InputStream get(String path) throws IOException, InterruptedException {
        return rig.http
                .send(rig.request(path).header("Accept", TYPE).build(), HttpResponse.BodyHandlers.ofInputStream())
                .body();
    }

    private static byte[] envelope(String apiVersion, String kind, ByteString content) {
        Unknown unknown = Unknown.newBuilder()
                .setTypeMeta(TypeMeta.newBuilder().setApiVersion(apiVersion).setKind(kind))
                .setRaw(content)
                .build();
        return ByteString.copyFromUtf8("k8s\0").concat(unknown.toByteString()).toByteArray();
    }

    private static ByteString content(byte[] enveloped) throws IOException {
        return Unknown.parseFrom(Arrays.copyOfRange(enveloped, 4, enveloped.length))
                .getRaw();
    }
}
