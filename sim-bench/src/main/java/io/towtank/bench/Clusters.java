package io.towtank.bench;

import io.towtank.scenarios.Scenario;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Scenarios of any size, made of one node group and of Deployments. */
final class Clusters {
    private Clusters() {}

    /** A Scenario document whose group {@code pool} has that many nodes in three zones, with more of its spec. */
    static String pool(int nodes, String more) {
        return """
            apiVersion: towtank/v1
            kind: Scenario
            spec:
              nodeGroups:
                - name: pool
                  size: %d
                  minSize: 3
                  maxSize: %d
                  zones: [a, b, c]
                  allocatable: {cpu: "16", memory: 64Gi, pods: "110"}
            """.formatted(nodes, 2 * nodes) + more.indent(2);
    }

    /** Deployments {@code app-0} and up, all labelled {@code tier=web}, whose pods ask for that much CPU. */
    static String deployments(int count, int replicas, String cpu) {
        return IntStream.range(0, count)
                .mapToObj(number -> """
                    ---
                    apiVersion: apps/v1
                    kind: Deployment
                    metadata: {name: app-%1$d, labels: {tier: web}}
                    spec:
                      replicas: %2$d
                      selector: {matchLabels: {app: app-%1$d}}
                      template:
                        metadata: {labels: {app: app-%1$d, tier: web}}
                        spec:
                          containers: [{name: main, image: "app:1", resources: {requests: {cpu: %3$s, memory: 512Mi}}}]
                    """.formatted(number, replicas, cpu))
                .collect(Collectors.joining());
    }

    /** The step that expects that many Ready pods of the Deployments at the end. */
    static String allReady(int pods) {
        return "- {at: end, expect: {pods: {selector: tier=web, ready: true}, count: " + pods + "}}";
    }

    static Scenario of(String... documents) {
        return Scenario.parse(String.join("", documents));
    }
}
