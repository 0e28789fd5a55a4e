package io.towtank.core.kubelet;

import static io.towtank.core.kubelet.Rig.NODE;
import static io.towtank.core.kubelet.Rig.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.actor.Extension;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the pods of a dump use, going by the last reading of their HorizontalPodAutoscaler. */
class UsageFromAutoscalersTest {
    private static final String RESOURCES = "resources: {requests: {cpu: 200m, memory: 100}, limits: {memory: 150}}";

    /** A Deployment of two Ready pods, whose autoscaler aims at half of their CPU and memory. */
    private static Rig dump(String readings, String annotations, Extension... more) {
        return dumpOf(readings, pod("a", annotations, RESOURCES, "") + pod("b", annotations, RESOURCES, ""), more);
    }

    private static Rig dumpOf(String readings, String pods, Extension... more) {
        String target = "{type: Resource, resource: {name: %s, target: {type: Utilization, averageUtilization: 50}}}";
        String workload = """
            ---
            {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
              template: {metadata: {labels: {app: web}}, spec: {containers: [{name: main, image: app}]}}}}
            ---
            {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web},
              spec: {maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, metrics: [%s, %s]},
              status: {currentReplicas: 2, currentMetrics: [%s]}}
            """.formatted(target.formatted("cpu"), target.formatted("memory"), readings);

        return new Rig(
                        workload + pods.replace("}}\n", "}, status: {phase: Running}}\n"),
                        Stream.concat(Stream.of(NODE), Stream.of(more)).toArray(Extension[]::new))
                .until(1);
    }

    private static String reading(String resource, String current) {
        return "{type: Resource, resource: {name: " + resource + ", current: {" + current + "}}}, ";
    }

    @Test
    void cpuIsALoadThatThePodsShareAndMemoryStaysWithEach() {
        Rig rig = dump(reading("memory", "averageValue: '120'") + reading("cpu", "averageUtilization: 30"), "");
        assertThat(rig.usage("a")).isEqualTo(Usage.of(60, 120));

        rig.delete("b");
        assertThat(rig.until(2).usage("a")).isEqualTo(Usage.of(120, 120));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"containers: [%s, {%s}]", "containers: [%s], initContainers: [{%s, restartPolicy: Always}]"})
    void aReadingIsOfAllContainersTogether(String layout) {
        String containers = layout.formatted(
                "{name: main, image: app, resources: {requests: {cpu: 300m, memory: 300}}}",
                "name: proxy, image: proxy, resources: {limits: {cpu: 100m, memory: 100}}");
        String pod = "---\n{apiVersion: v1, kind: Pod, metadata: {name: a, labels: {app: web}}, spec: {nodeName: n-1, "
                + containers + "}}\n";

        assertThat(dumpOf("", pod).usage("a")).isEqualTo(Usage.of(200, 200));
        Rig busy = dumpOf(reading("cpu", "averageValue: 600m") + reading("memory", "averageValue: '600'"), pod);
        assertThat(busy.usage("a")).isEqualTo(Usage.of(600, 600));
        assertThat(busy.events("Started")).isEmpty();
    }

    @Test
    void withoutAReadingUsageIsOnTarget() {
        assertThat(dump("", "").usage("a")).isEqualTo(Usage.of(100, 50));
    }

    @Test
    void aReadingTakesNoContainerPastItsLimit() {
        Rig rig = dump(reading("memory", "averageUtilization: 400"), "");

        assertThat(rig.usage("a").memory()).isEqualTo(150);
        assertThat(rig.events("Started")).isEmpty();
    }

    @Test
    void whatAnAnnotationOrABehaviourSetsIsLeftAsItIs() {
        assertThat(dump("", "towtank/cpu: 7m").usage("a")).isEqualTo(Usage.of(7, 50));
        assertThat(dump("", "", Behaviour.of("app=web").cpu("7m")).usage("a")).isEqualTo(Usage.of(7, 50));
        assertThat(dump("", "", Behaviour.of("app=web").totalMemory("20")).usage("a"))
                .isEqualTo(Usage.of(100, 10));
        assertThat(dump("", "", Behaviour.of("app=db").cpu("7m")).usage("a")).isEqualTo(Usage.of(100, 50));
    }
}
