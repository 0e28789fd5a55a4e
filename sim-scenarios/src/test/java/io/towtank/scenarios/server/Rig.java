package io.towtank.scenarios.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Manifests;
import io.towtank.core.Simulation;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.FieldPath;
import io.towtank.core.model.Fields;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** A cluster of three nodes, and a client of its API. Bodies are given in YAML's flow style. */
abstract class Rig {
    static final String MAPS = "/api/v1/namespaces/default/configmaps";
    static final String PODS = "/api/v1/namespaces/default/pods";
    static final String DEPLOYMENTS = "/apis/apps/v1/namespaces/default/deployments";
    static final String MERGE = "application/merge-patch+json";
    static final Path DEFINITION = Path.of("src/test/resources/io/towtank/scenarios/server/website-crd.yaml");

    final Simulation sim = Simulation.builder().build();

    record Reply(int code, Fields body, List<String> warnings) {
        String at(String path) {
            return new FieldPath(path)
                    .all(body).stream()
                            .map(value -> value instanceof String text ? text : Json.text(value))
                            .collect(Collectors.joining(","));
        }

        Reply is(int expected) {
            assertThat(code).as("%s", body).isEqualTo(expected);
            return this;
        }
    }

    Rig() {
        sim.addNodes(NodeGroup.named("pool").size(3).allocatable("4", "8Gi").build());
    }

    Reply get(String path) {
        return raw("GET", path, "", "");
    }

    Reply post(String path, String yaml) {
        return send("POST", path, "application/json", yaml);
    }

    Reply put(String path, Fields object) {
        return raw("PUT", path, "application/json", Json.text(object));
    }

    Reply merge(String path, String yaml) {
        return send("PATCH", path, MERGE, yaml);
    }

    Reply delete(String path) {
        return raw("DELETE", path, "", "");
    }

    Reply send(String method, String path, String type, String yaml) {
        return raw(
                method,
                path,
                type,
                Json.text(Manifests.parse(yaml, "body").get(0).content()));
    }

    abstract Reply raw(String method, String path, String type, String body);
}
