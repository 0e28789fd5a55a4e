package io.towtank.bench;

import io.towtank.scenarios.Result;
import io.towtank.scenarios.Scenario;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Karpenter on AWS's instance types, with 5,000 pods. */
@State(Scope.Thread)
public class KarpenterBench extends Suite {
    private final Scenario batch = Clusters.of(scenario("", 5000), pool(64), Clusters.deployments(20, 250, "1"));
    private final Scenario day =
            Clusters.of(scenario(shrinking(), 5000 - 23 * 40), pool(8), Clusters.deployments(50, 100, "750m"));

    private static String scenario(String steps, int podsAtTheEnd) {
        return """
                apiVersion: towtank/v1
                kind: Scenario
                spec:
                  controllers: {flags: {kube-api-qps: 10000, kube-api-burst: 10000}}
                  karpenter: {provisioning: 5s}
                  steps:
                """ + (steps + Clusters.allReady(podsAtTheEnd)).indent(2);
    }

    private static String pool(int mostCores) {
        return """
                ---
                apiVersion: karpenter.sh/v1
                kind: NodePool
                metadata: {name: default}
                spec:
                  template:
                    spec:
                      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
                      requirements:
                        - {key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}
                        - {key: karpenter.k8s.aws/instance-category, operator: In, values: [c, m, r]}
                        - {key: karpenter.k8s.aws/instance-cpu, operator: Lt, values: ["%d"]}
                """.formatted(mostCores + 1);
    }

    /** Each hour another Deployment loses 40 pods. */
    private static String shrinking() {
        return IntStream.range(1, 24)
                .mapToObj(hour -> "- {at: " + hour + "h, scale: {target: deployment/app-" + hour + ", replicas: 60}}\n")
                .collect(
                        Collectors.joining("", "", "- {at: 24h, expect: {nodes: {ready: true}, count: {max: 420}}}\n"));
    }

    /** The pods are planned, launched and started. */
    @Benchmark
    public Result batch() {
        return passing(batch.play());
    }

    /** 500 full nodes are consolidated as their pods dwindle. */
    @Benchmark
    public Result dayOfConsolidation() {
        return passing(day.play());
    }
}
