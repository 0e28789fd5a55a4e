package io.towtank.scenarios.server;

import static io.towtank.scenarios.server.Rig.DEPLOYMENTS;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.scenarios.server.Rig.Reply;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ServerSideApplyTest {
    private static final String CONTAINERS = "spec.template.spec.containers";

    private final Rig rig = new RestRig();

    private Reply apply(String manager, String spec) {
        return rig.raw(
                "PATCH",
                DEPLOYMENTS + "/web?fieldManager=" + manager,
                "application/apply-patch+yaml",
                "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec: {" + spec + "}");
    }

    private static String web(String more, String containers) {
        return more
                + "selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: ["
                + containers + "]}}";
    }

    @Test
    void applyingTheSameAgainWritesNothing() {
        String spec = web(
                "replicas: 2, ",
                "{name: a, image: i, ports: [{containerPort: 80}], resources: {requests: {cpu: 0.5}}}");
        apply("one", spec).is(201);
        rig.sim.runFor(Duration.ofMinutes(1));
        Reply before = rig.get(DEPLOYMENTS + "/web");

        assertThat(apply("one", spec).is(200).body()).isEqualTo(before.body());
        assertThat(before.at("metadata.managedFields[0].fieldsV1"))
                .contains(
                        "\"k:{\\\"containerPort\\\":80,\\\"protocol\\\":\\\"TCP\\\"}\":{\".\":{},\"f:containerPort\":{}}");
    }

    @Test
    void whatAManagerLeavesOutGoesUnlessAnotherOwnsItToo() {
        apply(
                        "one",
                        web(
                                "replicas: 2, minReadySeconds: 5, ",
                                "{name: a, image: i, env: [{name: X, value: x}]}, {name: b, image: i}"))
                .is(201);
        apply("two", "minReadySeconds: 5, template: {spec: {containers: [{name: side, image: s}]}}")
                .is(200);

        Reply after = apply("one", web("", "{name: a, image: i}")).is(200);

        assertThat(after.at(CONTAINERS + "[*].name")).isEqualTo("a,side");
        assertThat(after.at(CONTAINERS + "[0].env")).isEmpty();
        assertThat(after.at("spec.replicas")).isEqualTo("1");
        assertThat(after.at("spec.minReadySeconds")).isEqualTo("5");
    }

    @Test
    void changingAnothersFieldConflictsUnlessForced() {
        apply("one", web("", "{name: a, image: i}")).is(201);
        String image = "template: {spec: {containers: [{name: a, image: other}]}}";

        assertThat(apply("two", image).is(409).at("message"))
                .isEqualTo(
                        "Apply failed with 1 conflict: conflict with \"one\": .spec.template.spec.containers[name=\"a\"].image");
        assertThat(apply("two&force=true", image).is(200).at(CONTAINERS + "[0].image"))
                .isEqualTo("other");
        assertThat(apply("one", web("", "{name: a, image: i}")).is(409).at("message"))
                .contains("\"two\"");
    }

    @Test
    void anUpdateTakesAFieldAndSoDoesTheSimulation() {
        String spec = web("replicas: 2, paused: false, ", "{name: a, image: i}");
        apply("one", spec).is(201);
        rig.merge(DEPLOYMENTS + "/web?fieldManager=editor", "{spec: {paused: true}}")
                .is(200);
        rig.sim.scale("deployment/web", 5);

        assertThat(apply("one", spec).is(409).at("message"))
                .contains(
                        "2 conflicts",
                        "\"editor\" using apps/v1: .spec.paused",
                        "\"kube-controller-manager\" using apps/v1: .spec.replicas");
        assertThat(apply("one", web("", "{name: a, image: i}")).is(200).at("spec.replicas"))
                .isEqualTo("5");
    }
}
