package com.example.operators;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.towtank.core.Simulation;
import io.towtank.scenarios.junit.SimulationTest;
import io.towtank.scenarios.operator.OperatorProgram;
import io.towtank.scenarios.operator.OperatorSdk;
import io.towtank.scenarios.operator.SimulatedOperator;
import io.towtank.scenarios.server.KubernetesApi;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;

class OperatorAccessTest {
    private static final class Issuer implements Reconciler<ConfigMap> {
        @Override
        public UpdateControl<ConfigMap> reconcile(ConfigMap map, Context<ConfigMap> context) {
            if (map.getMetadata().getName().equals("request")) {
                context.getClient()
                        .resource(new SecretBuilder()
                                .withNewMetadata()
                                .withName("token")
                                .endMetadata()
                                .build())
                        .create();
            }
            return UpdateControl.noUpdate();
        }
    }

    private static void startIssuer(Simulation sim, String mapVerbs, String secretVerbs) {
        sim.apply("""
                {apiVersion: v1, kind: ServiceAccount, metadata: {name: issuer, namespace: ops}}
                ---
                apiVersion: rbac.authorization.k8s.io/v1
                kind: ClusterRole
                metadata: {name: issuer}
                rules:
                  - {apiGroups: [""], resources: [configmaps], verbs: [%s]}
                  - {apiGroups: [""], resources: [secrets], verbs: [%s]}
                ---
                apiVersion: rbac.authorization.k8s.io/v1
                kind: ClusterRoleBinding
                metadata: {name: issuer}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: issuer}
                subjects: [{kind: ServiceAccount, name: issuer, namespace: ops}]
                ---
                {apiVersion: v1, kind: ConfigMap, metadata: {name: request}}
                """.formatted(mapVerbs, secretVerbs));
        SimulatedOperator.startAs(sim, "ops", "issuer", OperatorSdk.reconciler(process -> new Issuer()));
        sim.runFor(ofSeconds(60));
    }

    @SimulationTest
    void aRoleThatIsEnoughGivesNoWarning(Simulation sim) {
        startIssuer(sim, "list, watch", "create");

        assertThat(sim.get(Secret.class, "ops", "token")).isPresent();
        assertThat(sim.warnings()).isEmpty();
    }

    @Test
    void aForbiddenCallIsAWarningAndSoAreTheSpentRetries() {
        Simulation sim = Simulation.builder().build();
        startIssuer(sim, "list, watch", "get");

        assertThat(sim.list(Secret.class)).isEmpty();
        assertThat(sim.warnings())
                .satisfiesExactly(
                        first -> assertThat(first)
                                .contains("\"system:serviceaccount:ops:issuer\" cannot create resource \"secrets\""),
                        second -> assertThat(second).contains("has spent its retries on configmap/request"));
    }

    @Test
    void anOperatorThatMayNotWatchOrHasNoAccountDoesNotStart() {
        assertThatThrownBy(() -> startIssuer(Simulation.builder().build(), "list", "create"))
                .hasMessageContainingAll("would exit", "v1/configmaps", "403");
        assertThatThrownBy(() -> SimulatedOperator.startAs(Simulation.builder().build(), "ops", "typo", process -> {}))
                .hasMessageContaining("\"typo\" not found");
    }

    @SimulationTest
    void operatorsAndAServerShareWhatEveryClusterHas(Simulation sim) {
        SimulatedOperator.start(sim, "one", process -> {});
        SimulatedOperator.start(sim, "two", process -> {});
        assertThat(sim.get(ConfigMap.class, "default", "kube-root-ca.crt")).isPresent();
        KubernetesApi.serve(sim).close();

        sim.apply("{apiVersion: v1, kind: Service, metadata: {name: s, namespace: shop},"
                + " spec: {type: NodePort, ports: [{port: 80}]}}");

        assertThat(sim.runUntilSettled()).isTrue();
        assertThat(sim.get(ServiceAccount.class, "shop", "default")).isPresent();
        assertThat(sim.get(Service.class, "shop", "s")
                        .orElseThrow()
                        .getSpec()
                        .getPorts()
                        .get(0)
                        .getNodePort())
                .isBetween(30_000, 32_767);
    }

    private static OperatorProgram applying(String manager, String data) {
        return process -> process.client()
                .resource("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: shared}\ndata: " + data)
                .fieldManager(manager)
                .forceConflicts()
                .serverSideApply();
    }

    @SimulationTest
    void whatOneOperatorWritesIsNotCreditedToTheControllersForAnother(Simulation sim) {
        Iterator<String> data = List.of("{a: one, b: one}", "{b: one}").iterator();
        SimulatedOperator first = SimulatedOperator.start(
                sim, "first", process -> applying("first", data.next()).start(process));
        SimulatedOperator.start(sim, "second", applying("second", "{a: two}"));
        first.restart();
        sim.runUntilSettled();

        assertThat(sim.get(ConfigMap.class, "default", "shared")
                        .orElseThrow()
                        .getMetadata()
                        .getManagedFields())
                .extracting(ManagedFieldsEntry::getManager)
                .containsExactlyInAnyOrder("first", "second");
    }
}
