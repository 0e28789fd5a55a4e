package io.towtank.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.scenarios.script.Bundle;
import java.util.List;

/** Small scenarios for tests. The fields of the spec begin on line 4. */
public final class Samples {
    public static final String POOL = "nodeGroups: [{name: pool, size: 3, zones: [a, b, c]}]\n";

    public static final String WEB = """
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          replicas: 3
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers: [{name: web, image: "web:1", resources: {requests: {cpu: 500m, memory: 1Gi}}}]
        """;

    private Samples() {}

    public static String text(String spec, String... documents) {
        return "apiVersion: towtank/v1\nkind: Scenario\nspec:\n" + spec.indent(2) + String.join("", documents);
    }

    /** Plays it on three nodes with no latency. */
    public static Result play(String spec, String... documents) {
        return onPool(spec, documents).play();
    }

    public static Scenario onPool(String spec, String... documents) {
        return Scenario.parse(text(spec + "\n" + POOL + "timing: {preset: instant}", documents));
    }

    /** A pod in flow style, labelled {@code app=bare}. An empty node leaves it to the scheduler. */
    public static String pod(String name, String node) {
        return "{apiVersion: v1, kind: Pod, metadata: {name: " + name + ", labels: {app: bare}}, spec: {nodeName: \""
                + node + "\", containers: [{name: c, image: c}]}}";
    }

    public static String document(String flow) {
        return "---\n" + flow + "\n";
    }

    public static List<Pod> pods(Result result) {
        return result.simulation().server().list(Kind.POD);
    }

    /** A bundled scenario with one text, which it must hold, in place of another. */
    public static Scenario edited(String name, String from, String to) {
        String text = Bundle.text(name).orElseThrow();
        assertThat(text).contains(from);
        return Scenario.parse(text.replace(from, to));
    }
}
