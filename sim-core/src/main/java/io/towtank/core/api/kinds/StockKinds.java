package io.towtank.core.api.kinds;

import io.towtank.core.actor.Release;
import io.towtank.core.api.rules.KindRules;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.List;

/** The rules of the built-in kinds. A built-in kind that is not listed has only the rules of all objects. */
final class StockKinds {
    /** The kinds whose rules are the same in every release. */
    static final List<KindRules<?>> ALL = List.of(
            new Pods(),
            new Nodes(),
            new Namespaces(),
            new ConfigMaps(),
            new Secrets(),
            new Events(),
            new LimitRanges(),
            new ResourceQuotas(),
            new PersistentVolumes(),
            new PersistentVolumeClaims(),
            new ReplicationControllers(),
            new Deployments(),
            new ReplicaSets(),
            new DaemonSets(),
            new Jobs(),
            new CronJobs(),
            new PodDisruptionBudgets(),
            new PriorityClasses(),
            new RuntimeClasses(),
            new StorageClassRules(),
            new Leases(),
            new EndpointSlices(),
            new CustomResourceDefinitions(),
            new Stored(Kind.VOLUME_ATTACHMENT).withStatus(),
            new Ingresses(),
            new Roles(Kind.ROLE),
            new Roles(Kind.CLUSTER_ROLE),
            new RoleBindings(Kind.ROLE_BINDING),
            new RoleBindings(Kind.CLUSTER_ROLE_BINDING),
            new Stored(builtIn("APIService")).withStatus(),
            new Stored(Kind.SERVICE_ACCOUNT).atomic("imagePullSecrets"),
            new EndpointsRules(),
            new Stored(builtIn("NetworkPolicy")).atomic("ports"));

    private StockKinds() {}

    static List<KindRules<?>> of(Release release) {
        return List.of(new Services(release), new StatefulSets(release), new HorizontalPodAutoscalers(release));
    }

    static Kind<Unstructured> builtIn(String name) {
        for (Kind<?> kind : Kind.builtIn()) {
            if (kind.name().equals(name)) {
                return kind.unstructured();
            }
        }
        throw new IllegalArgumentException(name);
    }

    /** A kind that is stored as it is given. */
    static final class Stored extends KindRules<Unstructured> {
        Stored(Kind<Unstructured> kind) {
            super(kind);
        }

        Stored withStatus() {
            addSubresources("status");
            return this;
        }

        Stored atomic(String list) {
            addMergeKeys(list);
            return this;
        }

        /** These names are no DNS names: they may have colons or capitals, and the core group's APIService is {@code v1.} */
        @Override
        public void validateName(String name) {
            if (!List.of("APIService", "CertificateSigningRequest", "ClusterTrustBundle", "IPAddress")
                    .contains(kind().name())) {
                super.validateName(name);
            }
        }
    }
}
