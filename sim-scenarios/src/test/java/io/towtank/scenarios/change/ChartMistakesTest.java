package io.towtank.scenarios.change;

import static io.towtank.scenarios.Samples.POOL;
import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.document;
import static io.towtank.scenarios.Samples.text;
import static io.towtank.scenarios.assertj.AnswerAssert.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.ManifestChange;
import io.towtank.scenarios.Scenario;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Mistakes in a chart's values. The real API server of 1.34 refuses each object that is refused here. */
class ChartMistakesTest {
    private static final String VOLUMES = "volumes: [{name: a}, {name: b}]";

    private static ChangeReview review(String cluster, String change) {
        return ChangeCheck.of(Scenario.parse(text(POOL, cluster)))
                .withSeeds("1..1")
                .apply(ManifestChange.parse(change));
    }

    private static void assertRefused(String cluster, String change, String why) {
        assertThat(review(cluster, change).findings()).singleElement().satisfies(finding -> {
            assertThat(finding.code()).isEqualTo("refused");
            assertThat(finding.text()).contains(why);
        });
    }

    private static String inPod(String fields) {
        return WEB.replace("      containers:", "      " + fields + "\n      containers:");
    }

    private static String inContainer(String fields) {
        return inPod(VOLUMES).replace("[{name: web,", "[{" + fields + ", name: web,");
    }

    private static String service(String name, String spec) {
        return document("{apiVersion: v1, kind: Service, metadata: {name: " + name + "}, spec: {" + spec + "}}");
    }

    private static String nodePort(String name, int port) {
        return service(name, "type: NodePort, ports: [{port: 80, nodePort: " + port + "}]");
    }

    private static String claim(String size) {
        return document("{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {storageClassName:"
                + " disk, accessModes: [ReadWriteOnce], resources: {requests: {storage: " + size + "}}}}");
    }

    private static String storageClass(String fields) {
        return document("{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: disk}, provisioner:"
                + " disk.example.com, " + fields + "}");
    }

    private static String rendered(String chart, String name) {
        return (WEB + service("web", "ports: [{port: 80}]"))
                .replace(
                        "metadata: {name: web}",
                        "metadata: {name: " + name + ", labels: {helm.sh/chart: " + chart
                                + ", app.kubernetes.io/instance: shop}}")
                .replace("app: web", "app: " + name);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ports: [{containerPort: 80, name: http_port}]                        | ports[0].name: Invalid value
            ports: [{containerPort: 80, name: a}, {containerPort: 81, name: a}]  | ports[1].name: Duplicate value
            livenessProbe: {httpGet: {port: "8080"}}                             | at least one letter
            livenessProbe: {httpGet: {path: /}}                                  | httpGet.port: Invalid value: 0
            livenessProbe: {httpGet: {port: 80, scheme: https}}                  | scheme: Unsupported value
            lifecycle: {preStop: {exec: {command: []}}}                          | preStop.exec.command: Required
            env: [{name: a, valueFrom: {}}]                                      | must specify one of
            env: [{name: a, valueFrom: {secretKeyRef: {name: s}}}]               | secretKeyRef.key: Required
            env: [{name: a, valueFrom: {fieldRef: {fieldPath: spec.hostIP}}}]    | fieldRef.fieldPath: Invalid
            envFrom: [{secretRef: {name: ""}}]                                   | secretRef.name: Required
            volumeMounts: [{name: a, mountPath: /x}, {name: b, mountPath: /x}]   | must be unique
            volumeMounts: [{name: a, mountPath: /x, subPath: /z}]                | must be a relative path
            securityContext: {privileged: true, allowPrivilegeEscalation: false} | `privileged` to true
            securityContext: {seccompProfile: {type: runtime/default}}           | type: Unsupported value
            """)
    void refusesAContainer(String fields, String why) {
        assertRefused(WEB, inContainer(fields), why);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            volumes: [{name: a, emptyDir: {}, configMap: {name: m}}]        | more than 1 volume type
            volumes: [{name: a, secret: {secretName: s, defaultMode: 644}}] | 0777 (octal)
            volumes: [{name: a, hostPath: {}}]                              | hostPath.path: Required
            dnsPolicy: None                                                 | dnsConfig: Required
            tolerations: [{key: a=b, operator: Exists}]                     | tolerations[0].key: Invalid
            """)
    void refusesAPod(String fields, String why) {
        assertRefused(WEB, inPod(fields), why);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ports: [{port: 80, name: a}, {port: 81, name: a}]          | ports[1].name: Duplicate value
            ports: [{port: 80, targetPort: "8080"}]                    | at least one letter
            ports: [{port: 80, nodePort: 30080}]                       | may not be used when `type` is 'ClusterIP'
            ports: [{port: 80}], type: LoadBalancer, clusterIP: None   | may not be set to 'None'
            ports: [{port: 80}], externalTrafficPolicy: Local          | externally-accessible
            ports: [{port: 80}], loadBalancerSourceRanges: [1.0.0.0/8] | may only be used when
            """)
    void refusesAService(String spec, String why) {
        assertRefused(WEB, service("web", spec), why);
    }

    @Test
    void acceptsWhatTheRealServerAccepts() {
        String container = inContainer("ports: [{containerPort: 80, name: h2c}], livenessProbe: {httpGet: {port: h2c}},"
                + " env: [{name: a.b, valueFrom: {fieldRef: {fieldPath: \"metadata.labels['app']\"}}}],"
                + " volumeMounts: [{name: a, mountPath: /x, subPath: ..data}]");
        String ports = "ports: [{port: 53, name: a}, {port: 53, name: b, protocol: UDP}]";

        assertThat(review(WEB + service("dns", "type: LoadBalancer, " + ports), container + service("dns", ports)))
                .hasPassed();
    }

    @Test
    void aScenarioMayLeaveSuchFieldsSketchy() {
        String sketchy = inContainer("readinessProbe: {exec: {}}");

        assertThat(review(sketchy, sketchy.replace("replicas: 3", "replicas: 4")))
                .hasPassed();
    }

    @Test
    void aNodePortMustBeFreeAndInTheClustersRange() {
        assertRefused(nodePort("a", 30_080), nodePort("b", 30_080), "already allocated");
        assertRefused(nodePort("a", 30_080), nodePort("b", 8080), "not in the valid range");
        assertThat(review(nodePort("a", 8081), nodePort("b", 8080))).hasPassed();
    }

    @Test
    void onlyABoundClaimOfAnExpandableClassMayGrow() {
        String expandable = storageClass("allowVolumeExpansion: true") + claim("2Gi");

        assertThat(review(expandable, claim("3Gi"))).hasPassed();
        assertRefused(expandable, claim("1Gi"), "less than status.capacity");
        assertRefused(storageClass("") + claim("2Gi"), claim("3Gi"), "must support resize");
        assertRefused(
                storageClass("volumeBindingMode: WaitForFirstConsumer") + claim("2Gi"), claim("3Gi"), "immutable");
    }

    @Test
    void noContainerStartsInAFewBytesOfMemory() {
        String limited = WEB.replace("requests: {cpu: 500m, memory: 1Gi}", "limits: {memory: 512m}");

        assertThat(review(WEB, limited)).hasFinding("not-ready", "default/deployment/web");
        assertThat(review(WEB, limited.replace("512m", "512M"))).hasPassed();
    }

    @Test
    void aDaemonSetThatComesToMatchNoNodeIsAFinding() {
        String agent = WEB.replace("Deployment", "DaemonSet").replace("  replicas: 3\n", "");
        String elsewhere = agent.replace("      containers:", "      nodeSelector: {os: linux}\n      containers:");

        assertThat(review(agent, elsewhere)).hasFinding("not-created", "default/daemonset/web");
        assertThat(review("", elsewhere)).hasPassed();
    }

    @Test
    void aBudgetWithoutANumberSaysWhyItBlocksADrain() {
        String budget = "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web},"
                + " spec: {selector: {matchLabels: {app: web}}}}";

        assertThat(review(WEB, budget).toText()).contains("[blocks-drain]", "neither minAvailable nor maxUnavailable");
    }

    @Test
    void aRenderingUnderOtherNamesDropsTheOldObjects() {
        ChangeReview renamed = review(rendered("web-1.0.0", "web"), rendered("web-1.1.0", "front"));

        assertThat(renamed.conclusion()).isEqualTo(Conclusion.INCONCLUSIVE);
        assertThat(renamed.toText()).contains("default/deployment/web [dropped-object]");
        assertThat(review(rendered("web-1.0.0", "web"), rendered("cart-1.0.0", "cart")))
                .hasPassed();
    }

    @Test
    void anObjectWithoutANameIsReportedAsItsFileHasIt() {
        assertThatThrownBy(() -> review(WEB, "{apiVersion: v1, kind: ConfigMap, metadata: {}}"))
                .hasMessageMatching("change:1:\\d+: metadata.name: is required");
    }
}
