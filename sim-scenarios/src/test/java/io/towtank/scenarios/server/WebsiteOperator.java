package io.towtank.scenarios.server;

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
import java.util.Map;

/** An operator that knows nothing of Towtank: a Website makes a Deployment, and reports its ready replicas. */
@Workflow(dependents = @Dependent(type = WebsiteOperator.Servers.class))
public final class WebsiteOperator implements Reconciler<WebsiteOperator.Website>, Cleaner<WebsiteOperator.Website> {
    public record Spec(String image, int replicas) {}

    public record Status(int ready) {}

    @Group("example.com")
    @Version("v1")
    public static final class Website extends CustomResource<Spec, Status> implements Namespaced {
        private static final long serialVersionUID = 1L;
    }

    public static final class Servers extends CRUDKubernetesDependentResource<Deployment, Website> {
        @Override
        protected Deployment desired(Website site, Context<Website> context) {
            Map<String, String> labels = Map.of("app", site.getMetadata().getName());
            return new DeploymentBuilder()
                    .withNewMetadata()
                    .withName(site.getMetadata().getName())
                    .withNamespace(site.getMetadata().getNamespace())
                    .endMetadata()
                    .withNewSpec()
                    .withReplicas(site.getSpec().replicas())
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
                    .withImage(site.getSpec().image())
                    .addNewPort()
                    .withContainerPort(80)
                    .endPort()
                    .endContainer()
                    .endSpec()
                    .endTemplate()
                    .endSpec()
                    .build();
        }
    }

    @Override
    public UpdateControl<Website> reconcile(Website site, Context<Website> context) {
        int ready = context.getSecondaryResource(Deployment.class)
                .map(deployment -> deployment.getStatus().getReadyReplicas())
                .orElse(0);
        Website patch = new Website();
        patch.setMetadata(new ObjectMetaBuilder()
                .withName(site.getMetadata().getName())
                .withNamespace(site.getMetadata().getNamespace())
                .build());
        patch.setStatus(new Status(ready));
        return UpdateControl.patchStatus(patch);
    }

    @Override
    public DeleteControl cleanup(Website site, Context<Website> context) {
        return DeleteControl.defaultDelete();
    }
}
