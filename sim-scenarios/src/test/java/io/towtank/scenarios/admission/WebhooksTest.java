package io.towtank.scenarios.admission;

import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.document;
import static io.towtank.scenarios.Samples.play;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.Simulation;
import io.towtank.core.api.ApiException;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.Deletion;
import io.towtank.core.kubelet.Machines;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Pod;
import io.towtank.scenarios.ListedGap;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Samples;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebhooksTest {
    private static final String GATE = WEB.replace("web", "gate").replace("replicas: 3", "replicas: 1")
            + document(
                    "{apiVersion: v1, kind: Service, metadata: {name: gate}, spec: {selector: {app: gate}, ports: [{port: 443}]}}");
    private static final String DOWN = "{at: 1m, scale: {target: deployment/gate, replicas: 0}}";
    private static final String UP = "{at: 5m, scale: {target: deployment/gate, replicas: 1}}";
    private static final String DELETE = "{at: 2m, delete: {target: pod, selector: app=web}}";

    private static String webhook(String operation, String resources, String more) {
        return ("{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: w}, webhooks: [{name: a.b.c, %s"
                        + " clientConfig: {service: {name: gate, namespace: default}}, rules: [{operations: ['%s'], apiGroups: ['', apps], apiVersions: [v1], resources: ['%s']}]}]}")
                .formatted(more, operation, resources);
    }

    private static Result run(String webhook, String... steps) {
        return play("steps: [" + String.join(", ", steps) + "]", WEB, GATE, document(webhook));
    }

    private static List<String> gaps(Result result) {
        return result.gaps().stream().map(ListedGap::code).toList();
    }

    /** The first five rows are what kube-apiserver 1.34.3 did, apart from the status, which is a gap here. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pods | '' | create delete
            * | '' | create update delete
            pods/* | '' | create evict bind delete
            */scale | 'objectSelector: {matchExpressions: [{key: app, operator: DoesNotExist}]},' | scale
            */* | 'failurePolicy: Ignore,' | ''
            pods/* | 'objectSelector: {matchLabels: {app: web}},' | delete
            pods | 'namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: other}},' | ''
            """)
    void withoutAnEndpointItRefusesWhatItsRulesMatch(String resources, String more, String refused) {
        String waiting = Samples.pod("waiting", "").replace("spec: {", "spec: {schedulerName: none, ");
        Simulation sim = run(waiting, DOWN).simulation();
        sim.apply(webhook("*", resources, more));
        ApiServer server = sim.server();
        List<Pod> pods = server.list(Kind.POD).stream()
                .filter(pod -> pod.name().startsWith("web"))
                .toList();
        Map<String, Runnable> requests = new LinkedHashMap<>();
        requests.put(
                "create",
                () -> server.create(
                        Pod.of(Meta.named("default", "new"), pods.get(0).specFields())));
        requests.put(
                "update",
                () -> server.patch(
                        Kind.DEPLOYMENT.key("web"),
                        old -> old.withSpec(old.spec().with("replicas", 4))));
        requests.put("scale", () -> sim.scale("deployment/web", 5));
        requests.put("evict", () -> server.evict(pods.get(0).key(), Deletion.DEFAULT));
        requests.put("bind", () -> server.bind(Objects.requireNonNull(server.get(Kind.POD.key("waiting"))), "pool-1"));
        requests.put("delete", () -> server.delete(pods.get(1).key(), Deletion.DEFAULT));

        requests.values().removeIf(WebhooksTest::isAdmitted);

        assertThat(String.join(" ", requests.keySet())).isEqualTo(refused);
    }

    @ParameterizedTest
    @CsvSource({"never, true", "3m, false"})
    void oneWhosePodsNeverGetReadyIsAGap(String readyAfter, boolean gap) {
        Result result = play(
                "behaviours: [{selector: app=gate, readyAfter: " + readyAfter + "}]\nsteps: [" + DELETE + "]",
                WEB,
                GATE,
                document(webhook("CREATE", "pods", "")));

        assertThat(gaps(result)).isEqualTo(gap ? List.of("webhook-never-up") : List.of());
    }

    private static boolean isAdmitted(Runnable request) {
        try {
            request.run();
            return true;
        } catch (ApiException refusal) {
            assertThat(refusal)
                    .hasMessage(
                            "Internal error occurred: failed calling webhook \"a.b.c\": failed to call webhook: Post"
                                    + " \"https://gate.default.svc:443/?timeout=10s\": no endpoints available for service \"gate\"");
            return false;
        }
    }

    @ParameterizedTest
    @CsvSource({"Fail, 3", "Ignore, 4"})
    void aCallToADeadNodeTimesOutBeforeTheApiShowsIt(String policy, int pods) {
        Simulation sim =
                run(webhook("CREATE", "pods", "failurePolicy: " + policy + ",")).simulation();
        sim.service(Machines.class)
                .fail(sim.availability().podsOf(Kind.SERVICE.key("gate")).get(0).nodeName());
        sim.scale("deployment/web", 4);
        sim.runFor(Duration.ofSeconds(10));

        assertThat(sim.availability().podsOf(Kind.DEPLOYMENT.key("web"))).hasSize(pods);
        assertThat(sim.events().stream()
                        .anyMatch(event -> event.message().endsWith("10s\": context deadline exceeded")))
                .isEqualTo(policy.equals("Fail"));
    }

    /** A real call would add 10 s to the outage. Once the endpoint is gone, it would add nothing. */
    @ParameterizedTest
    @CsvSource({"65s, inconclusive", "3m, passed"})
    void theWaitForADeadNodeCouldDecideACheck(String at, String conclusion) {
        Result result = play(
                "steps: [{at: 1m, failNode: pool-1}, {at: " + at + ", delete: {target: pod, selector: app=web}}]\n"
                        + "invariants: [{downtime: deployment/web, max: 5s}]",
                on("pool-2", WEB),
                on("pool-1", GATE),
                document(webhook("CREATE", "pods", "failurePolicy: Ignore,")));

        assertThat(result.conclusion()).hasToString(conclusion);
        assertThat(gaps(result)).isEqualTo(conclusion.equals("passed") ? List.of() : List.of("webhook-timeout"));
    }

    private static String on(String node, String workload) {
        return workload.replaceFirst(
                "(?m)^( +)containers:", "$1nodeSelector: {kubernetes.io/hostname: " + node + "}\n$0");
    }

    @Test
    void podsAreMadeAgainWhenItReturnsOrIsRemoved() {
        String webhook = webhook("CREATE", "pods", "");
        String sparesItself = webhook("CREATE", "pods", "objectSelector: {matchLabels: {app: web}},");
        String removal = "{at: 6m, delete: {target: validatingwebhookconfiguration/w}}";

        assertThat(run(webhook).simulation().pods()).hasSize(4);
        assertThat(run(webhook, DOWN, DELETE, UP).simulation().pods()).isEmpty();
        assertThat(run(sparesItself, DOWN, DELETE, UP).simulation().pods()).hasSize(4);
        assertThat(run(webhook, DOWN, DELETE, UP, removal).simulation().pods()).hasSize(4);
    }

    @Test
    void theKubeletRemovesAPodOnceItMay() {
        String webhook = webhook("DELETE", "pods", "objectSelector: {matchLabels: {app: web}},");
        String evict = "{at: 2m, evict: {target: pod, selector: app=web}}";

        assertThat(run(webhook, DOWN, evict).simulation().pods("app=web")).hasSize(6);
        assertThat(run(webhook, DOWN, evict, UP).simulation().pods("app=web")).hasSize(3);
    }

    @Test
    void thePodCollectorRemovesAPodOnceItMay() {
        String webhook = webhook("DELETE", "pods", "objectSelector: {matchLabels: {app: web}},");
        String loss = "{at: 2m, delete: {target: node/pool-1}}";

        assertThat(run(webhook, DOWN, loss).simulation().pods("app=web")).hasSize(4);
        assertThat(run(webhook, DOWN, loss, UP).simulation().pods("app=web")).hasSize(3);
    }

    @Test
    void aDeletedServiceIsNotFound() {
        Simulation sim = run(webhook("CREATE", "pods", ""), "{at: 1m, delete: {target: service/gate}}")
                .simulation();

        assertThatThrownBy(() -> sim.apply(Samples.pod("p", ""))).hasMessageEndingWith("service \"gate\" not found");
    }

    @Test
    void whatCannotBeDecidedIsAGap() {
        String conditional = webhook("CREATE", "pods", "matchConditions: [{name: c, expression: 'true'}],");
        String late = "{at: 1m, apply: " + webhook("CREATE", "pods", "").replace("name: gate", "name: other") + "}";

        assertThat(gaps(run(conditional, DELETE))).isEmpty();
        assertThat(gaps(run(conditional, DOWN, DELETE))).containsExactly("webhook-conditions");
        assertThat(gaps(run(webhook("UPDATE", "nodes", ""), DOWN, "{at: 2m, drain: pool-1}")))
                .containsExactly("webhook-blocks-nodes");
        assertThat(gaps(run(webhook("UPDATE", "leases", "").replace("apps", "'*'"), DOWN)))
                .containsExactly("webhook-blocks-nodes");
        assertThat(gaps(play("steps: [" + late + ", " + DELETE + "]", WEB))).containsExactly("webhook-never-up");
    }

    @Test
    void aPolicyOnScalingIsAGapOnceSomethingIsScaled() {
        String policy = """
            ---
            {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: p}, spec: {matchConstraints:
              {resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [UPDATE], resources: [deployments/scale]}]}}}
            ---
            {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: p},
              spec: {policyName: p, validationActions: [Deny]}}
            """;

        assertThat(gaps(play("", GATE, policy))).isEmpty();
        assertThat(gaps(play("steps: [" + DOWN + "]", GATE, policy))).containsExactly("admission-policy");
    }
}
