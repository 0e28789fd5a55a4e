package io.towtank.core.api;

import static io.towtank.core.api.Cluster.APP;
import static io.towtank.core.api.Cluster.object;
import static io.towtank.core.api.Cluster.pod;
import static io.towtank.core.api.Cluster.podWith;
import static io.towtank.core.api.Cluster.workload;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Kind;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class RefusalsTest {
    static Stream<Arguments> mistakes() {
        String web = workload(Kind.DEPLOYMENT, "", APP);
        return Stream.of(
                arguments(pod("Web_1", APP), "metadata.name: Invalid value: \"Web_1\": a lowercase RFC 1123 subdomain"),
                arguments(pod("'web-{{ .Name }}'", APP), "a template that has not been rendered"),
                arguments(pod("p", ""), "Pod \"p\" is invalid: spec.containers: Required value"),
                arguments(pod("p", "containers: [{name: a}]"), "spec.containers[0].image: Required value"),
                arguments(
                        pod("p", APP + ", initContainers: [{name: app, image: a}]"),
                        "initContainers[0].name: Duplicate value: \"app\""),
                arguments(
                        pod("p", "containers: [{name: a, image: a, volumeMounts: [{name: v, mountPath: /v}]}]"),
                        "Not found: \"v\""),
                arguments(podWith("p", "requests: {memroy: 1Gi}"), "did you mean \"memory\"?"),
                arguments(
                        podWith("p", "requests: {cpu: -1}"),
                        "requests[cpu]: Invalid value: \"-1\": must be greater than or equal to 0"),
                arguments(
                        podWith("p", "requests: {nvidia.com/gpu: 1}"),
                        "Limit must be set for non overcommitable resources"),
                arguments(
                        pod("p", APP + ", priority: 5"),
                        "the integer value of priority (5) must not be provided in pod spec"),
                arguments(pod("p", APP + ", runtimeClassName: vm"), "pod rejected: RuntimeClass \"vm\" not found"),
                arguments(
                        pod("p", APP + ", tolerations: [{key: a, operator: exists}]"), "Unsupported value: \"exists\""),
                arguments(
                        pod("p", APP + ", topologySpreadConstraints: [{maxSkew: 1, topologyKey: a}]"),
                        "whenUnsatisfiable: Required value"),
                arguments(
                        web.replace("{labels: {app: web}}", "{labels: {app: db}}"),
                        "`selector` does not match template `labels`"),
                arguments(workload(Kind.DEPLOYMENT, "replicas: 2000000000", APP), "is above Towtank's limit of 500000"),
                arguments(
                        workload(Kind.DEPLOYMENT, "strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 0%}}", APP),
                        "may not be 0"),
                arguments(
                        workload(Kind.STATEFUL_SET, "", APP + ", restartPolicy: Never"),
                        "supported values: \"Always\""),
                arguments(
                        object(Kind.JOB, "j", "spec: {template: {spec: {" + APP + "}}}"),
                        "valid values: \"OnFailure\", \"Never\""),
                arguments(
                        object(Kind.POD_DISRUPTION_BUDGET, "b", "spec: {minAvailable: 1, maxUnavailable: 1}"),
                        "cannot be both set"),
                arguments(
                        object(Kind.PRIORITY_CLASS, "c", "value: 2000000000"),
                        "maximum allowed value of a user defined priority"),
                arguments(web.replace("apps/v1", "extensions/v1beta1"), "was removed in Kubernetes 1.16; use apps/v1"),
                arguments(
                        web.replace("apps/v1", "v1"),
                        "no matches for kind \"Deployment\" in version \"v1\"; use apps/v1"),
                arguments(web.replace("Deployment", "Deploymnet"), "did you mean \"Deployment\"?"),
                arguments(web.replace("kind:", "Kind:"), "did you mean \"kind\"?"),
                arguments("{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization}", "kubectl kustomize"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("mistakes")
    void aMistakeIsRefusedInTheServersWords(String manifest, String message) {
        assertThatThrownBy(() -> Cluster.of(manifest))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("yaml:1:")
                .hasMessageContaining(message);
    }

    static Stream<Arguments> changes() {
        String web = workload(Kind.DEPLOYMENT, "", APP);
        return Stream.of(
                arguments(
                        web,
                        web.replace("app: web", "app: db"),
                        "spec.selector: Invalid value: {\"matchLabels\":{\"app\":\"db\"}}: field is immutable"),
                arguments(pod("p", APP), podWith("p", "requests: {cpu: 1}"), "in-place resize is not modelled"),
                arguments(
                        workload(Kind.STATEFUL_SET, "", APP),
                        workload(Kind.STATEFUL_SET, "serviceName: s", APP),
                        "updates to statefulset spec"));
    }

    @ParameterizedTest(name = "{2}")
    @MethodSource("changes")
    void whatIsImmutableCannotBeChanged(String before, String after, String message) {
        assertThatThrownBy(() -> Cluster.of(before).sim().apply(after)).hasMessageContaining(message);
    }

    @Test
    void aNameThatComesTwiceNamesBothPlaces() {
        assertThatThrownBy(() -> Cluster.of(pod("a", APP), pod("b", APP), pod("a", APP)))
                .hasMessage("yaml:5:40: metadata.name: pods \"a\" already exists; the first is at yaml:1:40");
    }
}
