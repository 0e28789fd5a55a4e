package io.towtank.scenarios.server;

import static io.towtank.scenarios.server.Rig.MAPS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class GuardsTest {
    @AutoClose
    private final HttpsRig rig = new HttpsRig();

    @BeforeAll
    void createAMap() {
        rig.post(MAPS, "{metadata: {name: a}}").is(201);
    }

    @Test
    void aRequestWithoutTheTokenGets401() {
        HttpRequest.Builder request = HttpRequest.newBuilder(rig.api.url().resolve(MAPS));

        assertThat(rig.reply(request).is(401).at("reason")).isEqualTo("Unauthorized");
        rig.reply(request.header("Authorization", "Bearer wrong")).is(401);
        assertThat(rig.api.url().getHost()).isEqualTo("127.0.0.1");
    }

    @Test
    void theKubeconfigIsPrivateAndReplacesNoOther(@TempDir Path folder) throws IOException {
        Path own = folder.resolve("own");
        Path other = Files.writeString(folder.resolve("other"), "current-context: production");

        rig.api.writeKubeconfig(own);
        rig.api.writeKubeconfig(own);

        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(own)))
                .isEqualTo("rw-------");
        assertThatThrownBy(() -> rig.api.writeKubeconfig(other)).isInstanceOf(FileAlreadyExistsException.class);
        assertThat(other).hasContent("current-context: production");
    }

    @Test
    void aWarningIsSentAsAQuotedHeader() {
        assertThat(rig.post(MAPS + "?dryRun=All", "{metadata: {name: w}, dtaa: {}}")
                        .is(201)
                        .warnings())
                .containsExactly("299 - \"unknown field \\\"dtaa\\\"\"");
    }

    @Test
    void aBodyBeyondTheLimitsIsRefused() {
        rig.raw("POST", MAPS, "application/json", " ".repeat((3 << 20) + 1)).is(413);
        rig.raw("POST", MAPS, "application/json", "[".repeat(5000)).is(400);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        400 | POST   | ~                          | json                        | {
        400 | POST   | ~                          | json                        | []
        400 | POST   | ~                          | json                        | ``
        400 | POST   | ~                          | json                        | {} {}
        400 | POST   | ~                          | json                        | {"metadata": 3}
        400 | POST   | ~                          | json                        | {"kind": "Pod"}
        400 | POST   | ~                          | json                        | {"metadata": {"name": "b", "namespace": "other"}}
        400 | POST   | ~                          | json                        | {"metadata": {"name": "b"}, "data": {"k": 1e999}}
        400 | POST   | ~                          | json                        | {"metadata": {"name": "b"}, "data": {"k": 1}}
        400 | POST   | ~                          | yaml                        | {metadata: {name: b}, data: *m}
        400 | POST   | ~                          | json                        | {metadata: {name: b}}
        422 | POST   | ~                          | json                        | {"metadata": {"name": "B!"}}
        422 | POST   | ~                          | json                        | {}
        415 | POST   | ~                          | xml                         | <a/>
        405 | POST   | ~/a                        | json                        | {}
        405 | POST   | /version                   | json                        | {}
        400 | PUT    | ~/a                        | json                        | {"metadata": {"name": "b"}}
        404 | PUT    | ~/b                        | json                        | {"metadata": {"name": "b"}}
        415 | PATCH  | ~/a                        | json                        | {}
        400 | PATCH  | ~/a                        | json-patch+json             | {}
        422 | PATCH  | ~/a                        | json-patch+json             | [{}]
        422 | PATCH  | ~/a                        | json-patch+json             | [{"op": "fly", "path": "/a"}]
        422 | PATCH  | ~/a                        | json-patch+json             | [{"op": "add", "path": "/x/y/z", "value": 1}]
        422 | PATCH  | ~/a                        | json-patch+json             | [{"op": "add", "path": 5, "value": 1}]
        422 | PATCH  | ~/a                        | json-patch+json             | [{"op": "replace", "path": "", "value": 1}]
        400 | PATCH  | ~/a                        | strategic-merge-patch+json  | {"$patch": "fly"}
        400 | PATCH  | ~/a                        | merge-patch+json            | {"metadata": null}
        422 | PATCH  | ~/a                        | apply-patch+yaml            | {}
        409 | DELETE | ~/a                        | json                        | {"preconditions": {"uid": "other"}}
        422 | DELETE | ~/a                        | json                        | {"propagationPolicy": "Sideways"}
        403 | DELETE | /api/v1/namespaces/default | json                        | ``
        400 | GET    | ~?limit=ten                | json                        | ``
        400 | GET    | ~?limit=%ff                | json                        | ``
        400 | GET    | ~?continue=x               | json                        | ``
        400 | GET    | ~?labelSelector=a+in       | json                        | ``
        400 | GET    | ~?fieldSelector=data.k%3Dv | json                        | ``
        400 | GET    | ~?watch=1&resourceVersion=x| json                        | ``
        400 | GET    | ~/%2e%2e/a                 | json                        | ``
        404 | GET    | ~/a/status                 | json                        | ``
        404 | GET    | /api/v1/watch              | json                        | ``
        404 | GET    | /apis/none/v1/things       | json                        | ``
        400 | GET    | /api/v1/namespaces/default/pods/p/log | json             | ``
        """)
    void aMalformedRequestGetsAStatusAndHarmsNothing(int code, String method, String path, String type, String body) {
        long version = rig.sim.journal().lastId();

        Rig.Reply reply = rig.raw(method, path.replace("~", MAPS), "application/" + type, body)
                .is(code);

        assertThat(reply.at("kind") + reply.at("code")).isEqualTo("Status" + code);
        assertThat(rig.sim.journal().lastId()).isEqualTo(version);
    }
}
