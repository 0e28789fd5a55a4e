package io.towtank.scenarios.whatif;

import static io.towtank.scenarios.Samples.document;
import static io.towtank.scenarios.Samples.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.towtank.scenarios.Play;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.rewind.Checkpoint;
import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One thread plays all losses on one cluster, which it rewinds. With a thread for each loss, each builds its own. */
class RewoundLossesTest {
    private static final int NODES = 7;
    private static final String OBJECTS = workload("Deployment", "apart", "replicas: 5,", "1", """
                    affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution:
                      [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: apart}}}]}},""")
            + workload("Deployment", "spread", "replicas: 4,", "1500m", """
                    priorityClassName: high, topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: DoNotSchedule,
                      topologyKey: topology.kubernetes.io/zone, labelSelector: {matchLabels: {app: spread}}}],""")
            + workload("Deployment", "filler", "replicas: 10,", "900m", "")
            + workload("DaemonSet", "agent", "", "100m", "")
            + workload("StatefulSet", "db", """
                    replicas: 2, serviceName: db, volumeClaimTemplates: [{metadata: {name: data}, spec:
                      {storageClassName: disk, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}],""", "1", "")
            + document("{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 10}")
            + document("{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: disk},"
                    + " provisioner: disk.example.com, volumeBindingMode: WaitForFirstConsumer}")
            + document("{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: filler},"
                    + " spec: {maxUnavailable: 1, selector: {matchLabels: {app: filler}}}}")
            + document(
                    "{apiVersion: v1, kind: Service, metadata: {name: db}, spec: {selector: {app: db}, ports: [{port: 80}]}}");

    private static String workload(String kind, String name, String spec, String cpu, String podSpec) {
        return document("{apiVersion: apps/v1, kind: " + kind + ", metadata: {name: " + name + "}, spec: {" + spec
                + " selector: {matchLabels: {app: " + name + "}}, template: {metadata: {labels: {app: " + name
                + "}}, spec: {" + podSpec + " containers: [{name: c, image: i, resources: {requests: {cpu: " + cpu
                + "}}}]}}}}");
    }

    @ParameterizedTest
    @CsvSource({"4, false, FAILURE", "4, true, FAILURE", "4, false, DRAIN", "8, true, DRAIN"})
    void theAnswerIsThatOfClustersBuiltAnew(int cpu, boolean autoscaled, LossKind kind) {
        // With a check, no node stands in for another.
        Scenario scenario = Scenario.parse(text(
                "nodeGroups: [{name: pool, zones: [a, b, c], size: " + NODES + ", minSize: " + NODES
                        + ", maxSize: 9, allocatable: {cpu: " + cpu + ", memory: 16Gi, pods: 110}}]\n"
                        + "invariants: ['min-ready=deployment/apart:4']\n" + (autoscaled ? "autoscaler: {}\n" : ""),
                OBJECTS));
        Function<WhatIf, Survival> ask =
                what -> kind == LossKind.DRAIN ? what.surviveDrain("node") : what.survive("node");
        Play play = scenario.start(1);
        Baseline.toRest(scenario, play);

        Survival rewound = ask.apply(WhatIf.of(scenario).withThreads(1));

        assertThatCode(() -> Checkpoint.of(new LossRun(play, kind, SurvivalOptions.DEFAULT)))
                .doesNotThrowAnyException();
        assertThat(rewound.losses()).hasSizeGreaterThanOrEqualTo(NODES);
        assertThat(rewound.toJson())
                .isEqualTo(ask.apply(WhatIf.of(scenario).withThreads(NODES)).toJson());
    }
}
