package io.towtank.core.api;

import static io.towtank.core.api.Cluster.APP;
import static io.towtank.core.api.Cluster.object;
import static io.towtank.core.api.Cluster.pod;
import static io.towtank.core.api.Cluster.podWith;
import static io.towtank.core.api.Cluster.workload;
import static org.assertj.core.api.Assertions.assertThat;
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
    private static String job(String spec) {
        return object(Kind.JOB, "j", "spec: {" + spec + ", template: {spec: {restartPolicy: Never, " + APP + "}}}");
    }

    private static String failureRule(String rule) {
        return job("podFailurePolicy: {rules: [{" + rule + "}]}");
    }

    private static String container(String fields) {
        return pod("p", "containers: [{name: a, image: a, " + fields + "}]");
    }

    static Stream<Arguments> mistakes() {
        String web = workload(Kind.DEPLOYMENT, "", APP);
        return Stream.of(
                arguments(pod("Web_1", APP), "metadata.name: Invalid value: \"Web_1\": a lowercase RFC 1123 subdomain"),
                arguments(pod("'web-{{ .Name }}'", APP), "a template that has not been rendered"),
                arguments(
                        pod("p", APP + ", hostname: Web_1"),
                        "spec.hostname: Invalid value: \"Web_1\": a lowercase RFC 1123 label"),
                arguments(pod("p", APP + ", hostname: " + "a".repeat(64)), "must be no more than 63 characters"),
                arguments(
                        pod("p", APP + ", subdomain: a.b"),
                        "spec.subdomain: Invalid value: \"a.b\": must not contain dots"),
                arguments(
                        workload(Kind.DEPLOYMENT, "", APP + ", hostname: a.b"),
                        "spec.template.spec.hostname: Invalid value"),
                arguments(
                        workload(Kind.STATEFUL_SET, "serviceName: a.b", APP),
                        "spec.serviceName: Invalid value: \"a.b\": must not contain dots"),
                arguments(
                        job("completionMode: Indexed, completions: 11").replace("name: j", "name: " + "j".repeat(61)),
                        "will not able to create pod with invalid DNS label: " + "j".repeat(61) + "-10"),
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
                arguments(workload(Kind.DEPLOYMENT, "replicas: -1", APP), "Deployment.apps \"web\" is invalid"),
                arguments(job("backoffLimitPerIndex: 1"), "requires indexed completion mode"),
                arguments(job("successPolicy: {rules: [{succeededCount: 1}]}"), "requires indexed completion mode"),
                arguments(
                        job("completionMode: Indexed, completions: 2, maxFailedIndexes: 1"),
                        "when maxFailedIndexes is specified"),
                arguments(
                        job("podFailurePolicy: {rules: []}").replace("Never", "OnFailure"),
                        "only \"Never\" is supported"),
                arguments(
                        job("podFailurePolicy: {rules: []}, podReplacementPolicy: TerminatingOrFailed"),
                        "supported values: \"Failed\""),
                arguments(failureRule("action: Fail"), "rules[0].action: Unsupported value: \"Fail\""),
                arguments(
                        failureRule("action: FailJob"),
                        "specifying one of OnExitCodes and OnPodConditions is required"),
                arguments(
                        failureRule("action: FailJob, onExitCodes: {operator: in, values: [1]}"),
                        "did you mean \"In\"?"),
                arguments(
                        failureRule("action: FailJob, onExitCodes: {operator: In, values: [0]}"),
                        "must not be 0 for the In operator"),
                arguments(
                        failureRule("action: FailJob, onExitCodes: {containerName: x, operator: In, values: [1]}"),
                        "must be one of the container"),
                arguments(
                        failureRule("action: FailIndex, onExitCodes: {operator: In, values: [1]}"),
                        "requires the backoffLimitPerIndex"),
                arguments(
                        workload(Kind.STATEFUL_SET, "volumeClaimTemplates: [{metadata: {name: d}}]", APP),
                        "volumeClaimTemplates[0].spec.accessModes: Required value"),
                arguments(
                        workload(Kind.STATEFUL_SET, "", APP).replace("name: web", "name: a.b"),
                        "must not contain dots"),
                arguments(
                        object(
                                Kind.REPLICATION_CONTROLLER,
                                "r",
                                "spec: {selector: {app: db}, template: {metadata: {labels: {app: web}}, spec: {" + APP
                                        + "}}}"),
                        "does not match template"),
                arguments(object(Kind.SERVICE, "1x", "spec: {ports: [{port: 1}]}"), "DNS-1035"),
                arguments(object(Kind.RESOURCE_QUOTA, "q", "spec: {hard: {pod: 1}}"), "did you mean \"pods\"?"),
                arguments(
                        object(
                                Kind.LIMIT_RANGE,
                                "l",
                                "spec: {limits: [{type: Container, min: {cpu: 2}, max: {cpu: 1}}]}"),
                        "min value 2 is greater than max value 1"),
                arguments(
                        object(
                                Kind.PERSISTENT_VOLUME,
                                "v",
                                "spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, local: {path: /v}}"),
                        "Local volume requires node affinity"),
                arguments(
                        container("ports: [{containerPort: 1, name: a-very-long-port-name}]"),
                        "no more than 15 characters"),
                arguments(container("livenessProbe: {tcpSocket: {port: 1}, successThreshold: 2}"), "must be 1"),
                arguments(
                        container("lifecycle: {postStart: {}}"),
                        "lifecycle.postStart: Required value: must specify a handler type"),
                arguments(
                        container("lifecycle: {preStop: {sleep: {seconds: 31}}}"),
                        "less than terminationGracePeriodSeconds (30)"),
                arguments(container("env: [{name: A, value: a, valueFrom: {}}]"), "when `value` is not empty"),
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
                arguments(pod("p", APP), podWith("p", "requests: {cpu: 1}"), "use the subresource resize"),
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
    void hostNamesThatAreEmptyOrOverwrittenPass() {
        Cluster cluster = Cluster.of(
                pod("p", APP + ", hostname: '', subdomain: ''"),
                workload(Kind.STATEFUL_SET, "", APP + ", hostname: a.b, subdomain: a.b"));

        assertThat(cluster.server().list(Kind.POD)).hasSize(1);
        assertThat(cluster.server().list(Kind.STATEFUL_SET)).hasSize(1);
    }

    @Test
    void aNameThatComesTwiceNamesBothPlaces() {
        assertThatThrownBy(() -> Cluster.of(pod("a", APP), pod("b", APP), pod("a", APP)))
                .hasMessage(
                        "yaml:5:40: metadata.name: pods \"a\" already exists; the first is at yaml:1:40; to change an object, apply it in a step or with --apply");
    }
}
