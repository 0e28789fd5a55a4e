package io.towtank.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.scheduling.v1.PriorityClass;
import io.towtank.core.Simulation;
import io.towtank.core.kubelet.Behaviour;
import io.towtank.core.kubelet.NodeGroup;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Time 0 is a cluster that has been running. */
class RunningClusterTest {
    private static final String WEB = """
            ---
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: web}
            spec:
              replicas: 5
              selector: {matchLabels: {app: web}}
              template:
                metadata: {labels: {app: web}}
                spec:
                  containers:
                    - {name: app, image: i, resources: {requests: {cpu: 500m, memory: 1Gi}, limits: {memory: 1Gi}}}
                    - {name: proxy, image: i, resources: {requests: {cpu: 100m, memory: 64Mi}}}
            """;
    private static final String CPU =
            "{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}";

    private static Simulation cluster(String yaml) {
        return Simulation.builder()
                .with(NodeGroup.named("pool").size(5).build())
                .add(yaml)
                .build();
    }

    private static String autoscaler(String metrics) {
        return """
                ---
                apiVersion: autoscaling/v2
                kind: HorizontalPodAutoscaler
                metadata: {name: web}
                spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 20, metrics: [%s]}
                """.formatted(metrics);
    }

    private static int replicasAtRest(Simulation sim) {
        assertThat(sim.runUntilSettled()).isTrue();
        return sim.list(Deployment.class).get(0).getSpec().getReplicas();
    }

    @Test
    void nodesOfTimeZeroAreOldAndLaterOnesAreNew() {
        Simulation sim = cluster("{apiVersion: v1, kind: Node, metadata: {name: given}}");
        sim.addNodes(NodeGroup.named("added").size(1).build());
        Instant dayBefore = sim.now().minus(Duration.ofDays(1));
        assertThat(sim.nodes())
                .hasSize(7)
                .allMatch(node -> node.getMetadata().getCreationTimestamp().equals(dayBefore.toString()));

        sim.runFor(Duration.ofMinutes(1));
        sim.addNodes(NodeGroup.named("late").size(1).build());
        assertThat(sim.nodes().get(7).getMetadata().getCreationTimestamp())
                .isEqualTo(sim.now().toString());
    }

    @Test
    void theAutoscalerReplacesAFailedNodeOfTimeZero() {
        Result result = Scenario.parse("""
                apiVersion: towtank/v1
                kind: Scenario
                spec:
                  autoscaler: {}
                  nodeGroups: [{name: pool, size: 5, minSize: 5, maxSize: 10, allocatable: {cpu: 1, memory: 2Gi}}]
                  steps:
                    - {at: 1m, failNode: pool-1}
                    - {at: 10m, expect: {pods: {selector: app=web, ready: true}, count: 5}}
                """ + WEB).play();

        assertThat(result.verdicts()).noneMatch(Verdict::failed);
    }

    @Test
    void aHookIsGoneUnlessHelmLeavesItInPlace() {
        String pod = "{restartPolicy: Never, containers: [{name: c, image: i}]}";
        String hook = "\n---\n{apiVersion: %s, kind: %s, metadata: {name: %s, annotations: {helm.sh/hook: %s}}, %s}";
        String classes = "scheduling.k8s.io/v1";
        Simulation sim = cluster(WEB.replace("{name: web}", "{name: web, annotations: {helm.sh/hook: pre-install}}")
                + hook.formatted(
                        "batch/v1", "Job", "j", "'pre-install, pre-upgrade'", "spec: {template: {spec: " + pod + "}}")
                + hook.formatted("v1", "Pod", "p", "test", "spec: " + pod)
                + hook.formatted(classes, "PriorityClass", "kept", "pre-install", "value: 1")
                + hook.formatted(classes, "PriorityClass", "unmade", "'test,pre-delete'", "value: 1")
                + hook.formatted(
                        classes,
                        "PriorityClass",
                        "deleted",
                        "pre-install, helm.sh/hook-delete-policy: 'hook-failed,hook-succeeded'",
                        "value: 1"));
        sim.runUntilSettled();

        assertThat(sim.list(Job.class)).isEmpty();
        assertThat(sim.pods()).hasSize(5).hasSameSizeAs(sim.pods("app=web"));
        assertThat(sim.list(PriorityClass.class))
                .extracting(each -> each.getMetadata().getName())
                .contains("kept")
                .doesNotContain("unmade", "deleted");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                CPU,
                "{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 150}}}",
                "{type: Resource, resource: {name: cpu, target: {type: AverageValue, averageValue: 200m}}}",
                "{type: Resource, resource: {name: memory, target: {type: Utilization, averageUtilization: 60}}}",
                "{type: Resource, resource: {name: memory, target: {type: AverageValue, averageValue: 300Mi}}}",
                CPU + ", {type: ContainerResource, containerResource: {name: cpu, container: proxy,"
                        + " target: {type: Utilization, averageUtilization: 30}}}"
            })
    void anAutoscalerWithoutDeclaredUsageStaysAtRestWheneverItComes(String metrics) {
        assertThat(replicasAtRest(cluster(WEB + autoscaler(metrics)))).isEqualTo(5);

        Simulation later = cluster(WEB);
        later.runFor(Duration.ofMinutes(10));
        later.apply(autoscaler(metrics));
        assertThat(replicasAtRest(later)).isEqualTo(5);

        Simulation earlier = cluster(autoscaler(metrics));
        earlier.runFor(Duration.ofMinutes(10));
        earlier.apply(WEB);
        assertThat(replicasAtRest(earlier)).isEqualTo(5);
    }

    @Test
    void declaredUsageMovesTheAutoscaler() {
        Simulation sim = cluster(WEB + autoscaler(CPU));
        sim.runFor(Duration.ofMinutes(10));
        sim.addBehaviour(Behaviour.of("app=web").cpu("600m"));

        assertThat(replicasAtRest(sim)).isEqualTo(20);
    }

    private static Result run(String spec, String objects) {
        return Scenario.parse("{apiVersion: towtank/v1, kind: Scenario, spec: {nodeGroups: [{name: pool, size: 5}], "
                        + spec + "}}\n" + objects)
                .play();
    }

    @Test
    void aLoopOfRefusedPodsEndsTheRunAndIsNamed() {
        Result result = run(
                "controllers: {flags: {kube-api-qps: 1}}",
                WEB.replace("cpu: 500m", "cpu: 100")
                        .replace("      containers:", "      nodeName: pool-1\n      containers:"));

        assertThat(result.simulation().elapsed()).isBetween(Duration.ofHours(1), Duration.ofHours(2));
        assertThat(result.warnings())
                .anyMatch(text -> text.contains("default/deployment/web: a pod was made and refused (OutOfcpu)"));
    }

    private static final String CRASHING = """
            ---
            apiVersion: v1
            kind: Pod
            metadata: {name: crashing, annotations: {towtank/run-for: 5s, towtank/exit-code: "1"}}
            spec: {containers: [{name: c, image: i}]}
            """;

    private static final String JOB = """
            ---
            apiVersion: batch/v1
            kind: Job
            metadata: {name: work}
            spec:
              completions: %d
              template:
                metadata: {annotations: {towtank/run-for: %s}}
                spec: {restartPolicy: Never, containers: [{name: c, image: i}]}
            """;

    private static void assertEndsSoonAfter(Result result, Duration work) {
        assertThat(result.simulation().elapsed()).isBetween(work, work.plusMinutes(90));
        assertThat(result.warnings())
                .anyMatch(text -> text.contains("default/pod/crashing: a container ended and was restarted"));
    }

    @ParameterizedTest
    @CsvSource({"1, 5h", "7, 43m", "300, 1m"})
    void aLoopDoesNotCutAJobShort(int completions, String each) {
        Result result = run("", CRASHING + JOB.formatted(completions, each));

        assertThat(result.simulation().list(Job.class).get(0).getStatus().getSucceeded())
                .isEqualTo(completions);
        assertEndsSoonAfter(result, Duration.ofHours(5));
    }

    @ParameterizedTest
    @ValueSource(strings = {"restart: {target: deployment/web}", "drain: {selector: 'kubernetes.io/hostname!=pool-5'}"})
    void aLoopDoesNotCutASlowReplacementOfPodsShort(String step) {
        String slow = WEB.replace(
                        "replicas: 5", "replicas: 25\n  strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}")
                .replace("500m", "10m")
                .replace("1Gi", "1Mi");
        String budget = """
                ---
                apiVersion: policy/v1
                kind: PodDisruptionBudget
                metadata: {name: web}
                spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}
                """;
        Result result = run(
                "behaviours: [{selector: app=web, readyAfter: 9m}], steps: [{at: 10m, " + step + "}]",
                slow + budget + CRASHING.replace("spec: {", "spec: {nodeName: pool-5, "));

        assertEndsSoonAfter(result, Duration.ofMinutes(step.startsWith("restart") ? 235 : 185));
    }

    @ParameterizedTest
    @ValueSource(strings = {"totalCpu: '0s=2,6h=2100m'", "memory: '0s=100Mi,6h=700Mi'"})
    void aLoopDoesNotCutACurveShort(String curve) {
        String memory = CPU.replace("cpu", "memory");
        Result result = run(
                "behaviours: [{selector: app=web, " + curve + "}]", WEB + autoscaler(CPU + ", " + memory) + CRASHING);

        assertEndsSoonAfter(result, Duration.ofHours(6));
    }
}
