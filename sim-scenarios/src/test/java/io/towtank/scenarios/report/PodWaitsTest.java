package io.towtank.scenarios.report;

import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.document;
import static io.towtank.scenarios.Samples.play;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.scenarios.Result;
import org.junit.jupiter.api.Test;

class PodWaitsTest {
    @Test
    void theSummarySaysWhyAContainerIsNotCreated() {
        Result result = play("""
                steps: [{at: 1m, apply: {apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {volumes: [{name: v, configMap: {name: nope}}],
                         containers: [{name: c, image: c, volumeMounts: [{name: v, mountPath: /v}]}]}}}]""", document("{apiVersion: v1, kind: ConfigMap, metadata: {name: other}}"));

        assertThat(Report.of(result).toText())
                .containsPattern("WAITING +WHY\npod/p +FailedMount")
                .containsPattern("is ContainerCreating: FailedMount: .*\"nope\" not found");
    }

    @Test
    void aDeferredResizeIsShown() {
        Result result = play(
                "steps: [{at: 1m, resize: {target: pod, selector: app=web, resources: {requests: {cpu: 3800m}}}}]",
                WEB.replace("replicas: 3", "replicas: 6"));

        assertThat(Report.of(result).toText())
                .contains("its resize is Deferred: Node didn't have enough resource: cpu");
    }

    @Test
    void karpentersRefusalIsNotFoldedIntoTheSchedulers() {
        Result result = play("", WEB.replace("500m", "2000"), document("""
                {apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: p}, spec: {template: {spec: {requirements: [],
                 nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: d}}}}}"""));

        assertThat(Report.of(result).toText())
                .containsPattern("FailedScheduling.*no instance type has enough resources")
                .containsPattern("and 2 more +karpenter: Failed to schedule pod");
    }
}
