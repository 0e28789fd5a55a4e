package io.towtank.core.api;

import io.towtank.core.Simulation;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import java.util.Objects;

/** An API server with no component around it, and short ways to write its objects. */
record Cluster(Simulation sim) {
    static final String APP = "containers: [{name: app, image: 'app:1'}]";

    static Cluster of(String... documents) {
        return new Cluster(Simulation.builder()
                .components()
                .add(String.join("\n---\n", documents))
                .build());
    }

    static String object(Kind<?> kind, String name, String body) {
        return "{apiVersion: " + kind.apiVersion() + ", kind: " + kind.name() + ", metadata: {name: " + name + "}, "
                + body + "}";
    }

    static String pod(String name, String spec) {
        return object(Kind.POD, name, "spec: {" + spec + "}");
    }

    static String podWith(String name, String resources) {
        return pod(name, "containers: [{name: app, image: 'app:1', resources: {" + resources + "}}]");
    }

    /** Named {@code web}, with a selector and a template. */
    static String workload(Kind<?> kind, String more, String podSpec) {
        return object(
                kind,
                "web",
                "spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {"
                        + podSpec + "}}, " + more + "}");
    }

    ApiServer server() {
        return sim.server();
    }

    Pod getPod(String name) {
        return Objects.requireNonNull(server().get(Kind.POD.key(name)));
    }

    Unstructured get(Kind<Unstructured> kind, String name) {
        return Objects.requireNonNull(server().get(kind.key(name)));
    }

    Fields spec(Kind<Unstructured> kind, String name) {
        return get(kind, name).spec();
    }
}
