package com.example.operators;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.DeleteControl;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.Workflow;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Dependent;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.CRUDKubernetesDependentResource;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** A Preview gets a Deployment, reports on it every minute, and is deleted after an hour. The first two tries fail. */
@Workflow(
        dependents = {
            @Dependent(name = "settings", type = PreviewOperator.Settings.class),
            @Dependent(type = PreviewOperator.Servers.class, dependsOn = "settings")
        })
final class PreviewOperator implements Reconciler<PreviewOperator.Preview>, Cleaner<PreviewOperator.Preview> {
    static final String DEFINITION = """
            apiVersion: apiextensions.k8s.io/v1
            kind: CustomResourceDefinition
            metadata: {name: previews.example.com}
            spec:
              group: example.com
              scope: Namespaced
              names: {kind: Preview, plural: previews}
              versions:
              - name: v1
                served: true
                storage: true
                subresources: {status: {}}
                schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
            """;
    static final String SHOP =
            "{apiVersion: example.com/v1, kind: Preview, metadata: {name: shop}, spec: {image: nginx, replicas: 2}}";

    public record Spec(String image, int replicas) {}

    public record Status(int ready) {}

    @Group("example.com")
    @Version("v1")
    public static final class Preview extends CustomResource<Spec, Status> implements Namespaced {
        private static final long serialVersionUID = 1L;
    }

    public static final class Settings extends CRUDKubernetesDependentResource<ConfigMap, Preview> {
        @Override
        protected ConfigMap desired(Preview preview, Context<Preview> context) {
            return new ConfigMapBuilder()
                    .withMetadata(named(preview))
                    .addToData("mode", "preview")
                    .build();
        }
    }

    public static final class Servers extends CRUDKubernetesDependentResource<Deployment, Preview> {
        @Override
        protected Deployment desired(Preview preview, Context<Preview> context) {
            Map<String, String> labels = Map.of("app", preview.getMetadata().getName());
            return new DeploymentBuilder()
                    .withMetadata(named(preview))
                    .withNewSpec()
                    .withReplicas(preview.getSpec().replicas())
                    .withNewSelector()
                    .withMatchLabels(labels)
                    .endSelector()
                    .withNewTemplate()
                    .withNewMetadata()
                    .withLabels(labels)
                    .endMetadata()
                    .withNewSpec()
                    .addNewContainer()
                    .withName("server")
                    .withImage(preview.getSpec().image())
                    .endContainer()
                    .endSpec()
                    .endTemplate()
                    .endSpec()
                    .build();
        }
    }

    private final Clock clock;
    private final List<Instant> attempts;

    PreviewOperator(Clock clock, List<Instant> attempts) {
        this.clock = clock;
        this.attempts = attempts;
    }

    @Override
    public UpdateControl<Preview> reconcile(Preview preview, Context<Preview> context) {
        attempts.add(clock.instant());
        if (attempts.size() <= 2) {
            throw new IllegalStateException("the registry is not reachable");
        }
        Instant created = Instant.parse(preview.getMetadata().getCreationTimestamp());
        if (clock.instant().isAfter(created.plus(Duration.ofHours(1)))) {
            context.getClient().resource(preview).delete();
            return UpdateControl.noUpdate();
        }
        Preview patch = new Preview();
        patch.setMetadata(named(preview));
        patch.setStatus(new Status(context.getSecondaryResource(Deployment.class)
                .map(Deployment::getStatus)
                .map(status -> status.getReadyReplicas())
                .orElse(0)));
        return UpdateControl.patchStatus(patch).rescheduleAfter(Duration.ofMinutes(1));
    }

    @Override
    public DeleteControl cleanup(Preview preview, Context<Preview> context) {
        return DeleteControl.defaultDelete();
    }

    private static io.fabric8.kubernetes.api.model.ObjectMeta named(Preview preview) {
        return new ObjectMetaBuilder()
                .withName(preview.getMetadata().getName())
                .withNamespace(preview.getMetadata().getNamespace())
                .build();
    }
}
