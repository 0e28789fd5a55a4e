package io.towtank.scenarios.server;

import static io.towtank.scenarios.assertj.SimulationAssert.assertThat;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfigurationBuilder;
import io.towtank.core.model.Kind;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AccessTest {
    private static final String ACCOUNTS = "/api/v1/namespaces/default/serviceaccounts";
    private static final String OPERATOR = """
            {apiVersion: v1, kind: ServiceAccount, metadata: {name: operator}}
            ---
            apiVersion: rbac.authorization.k8s.io/v1
            kind: Role
            metadata: {name: operator}
            rules:
            - {apiGroups: [example.com], resources: [websites, websites/status], verbs: ["*"]}
            - {apiGroups: [apps], resources: [deployments], verbs: ["*"]}
            - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create, get, update, patch]}
            ---
            apiVersion: rbac.authorization.k8s.io/v1
            kind: RoleBinding
            metadata: {name: operator}
            roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: operator}
            subjects: [{kind: ServiceAccount, name: operator}]
            """;

    @Test
    void anOperatorWithLeaderElectionRunsOnItsRoleAlone() {
        try (HttpsRig rig = new HttpsRig()) {
            rig.sim.apply(Rig.DEFINITION);
            rig.sim.apply(OPERATOR);
            KubernetesClient client = rig.api.newClientFor("default", "operator");
            assertThatThrownBy(() -> client.secrets().list())
                    .hasMessageContaining(
                            "User \"system:serviceaccount:default:operator\" cannot list resource \"secrets\"");
            Operator operator = new Operator(settings -> settings.withKubernetesClient(client)
                    .withLeaderElectionConfiguration(
                            LeaderElectionConfigurationBuilder.aLeaderElectionConfiguration("leader")
                                    .withLeaseNamespace("default")
                                    .buildForTest(false)));
            operator.register(new WebsiteOperator(), settings -> settings.settingNamespace("default"));
            operator.start();
            try {
                rig.sim.apply(
                        "{apiVersion: example.com/v1, kind: Website, metadata: {name: shop}, spec: {image: nginx, replicas: 2}}");
                assertThat(rig.sim)
                        .eventually(
                                ofMinutes(5), it -> it.pods("app=shop").ready().hasSize(2));
                assertThat(rig.sim.server().get(Kind.LEASE.key("leader"))).isNotNull();
            } finally {
                operator.stop();
            }
        }
    }

    @Test
    void aTokenEndsWithItsTimeOrItsAccountAndServesOnlyItsAudience() {
        try (HttpsRig rig = new HttpsRig()) {
            rig.sim.apply(OPERATOR);
            String brief = rig.post(ACCOUNTS + "/operator/token", "{spec: {expirationSeconds: 600}}")
                    .at("status.token");
            String foreign = rig.post(ACCOUNTS + "/operator/token", "{spec: {audiences: [vault]}}")
                    .at("status.token");
            String lasting = rig.api.configFor("default", "operator").getOauthToken();
            assertThat(codes(rig, brief, foreign, lasting, lasting + "x")).containsExactly(200, 401, 200, 401);
            rig.sim.runFor(ofMinutes(11));
            assertThat(codes(rig, brief, lasting)).containsExactly(401, 200);
            rig.delete(ACCOUNTS + "/operator").is(200);
            rig.sim.apply(OPERATOR);
            assertThat(codes(rig, lasting)).containsExactly(401);
        }
    }

    private static Stream<Integer> codes(HttpsRig rig, String... tokens) {
        return Stream.of(tokens)
                .map(token -> rig.reply(rig.request(Rig.DEPLOYMENTS).setHeader("Authorization", "Bearer " + token))
                        .code());
    }
}
