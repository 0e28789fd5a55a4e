package io.towtank.core.api.store;

import static io.towtank.core.api.store.Edits.canonical;
import static io.towtank.core.api.store.Edits.each;
import static io.towtank.core.api.store.Edits.fill;
import static io.towtank.core.api.store.Edits.present;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Unstructured;
import java.util.List;
import java.util.function.UnaryOperator;

/** The defaults of each kind that depend on nothing else in the cluster. Giving them twice changes nothing. */
final class Defaults {
    private static final Fields PENDING = Fields.of("phase", "Pending");

    private Defaults() {}

    static ApiObject of(ApiObject object) {
        if (object instanceof Pod pod) {
            try {
                return pod.withSpec(PodDefaults.ofPod(pod.specFields()));
            } catch (BadInputException problem) {
                throw problem.under("spec");
            }
        }
        return object instanceof Node node ? node(withoutZeroValues(node)) : other((Unstructured) object);
    }

    static Node withoutZeroValues(Node node) {
        Fields spec = ZeroValues.dropped(node.spec());
        return spec.equals(node.spec()) ? node : node.withSpec(spec);
    }

    private static Node node(Node node) {
        Fields status = canonical(node.status(), "capacity", "allocatable");
        if (status.has("capacity")) {
            status = status.withDefault("allocatable", status.object("capacity"));
        } else if (status.has("allocatable")) {
            status = status.with("capacity", status.object("allocatable"));
        }
        Node result = status.equals(node.status()) ? node : node.withStatus(status);
        return result.conditions().all().isEmpty()
                ? result.withCondition(Condition.of(
                        Condition.READY,
                        true,
                        "KubeletReady",
                        "kubelet is posting ready status",
                        node.meta().creationTime()))
                : result;
    }

    private static Unstructured other(Unstructured object) {
        return switch (object.kind().toString()) {
            case "deployments.apps" -> spec(object, WorkloadDefaults::deployment);
            case "replicasets.apps" -> spec(object, WorkloadDefaults::replicaSet);
            case "statefulsets.apps" -> spec(object, WorkloadDefaults::statefulSet);
            case "daemonsets.apps" -> spec(object, WorkloadDefaults::daemonSet);
            case "replicationcontrollers" -> spec(object, WorkloadDefaults::replicationController);
            case "jobs.batch" -> WorkloadDefaults.job(object);
            case "cronjobs.batch" -> spec(object, WorkloadDefaults::cronJob);
            case "horizontalpodautoscalers.autoscaling" ->
                spec(
                        object.withBody(object.body().with("apiVersion", "autoscaling/v2"))
                                .withStatus(object.status().without("currentCPUUtilizationPercentage")),
                        WorkloadDefaults::autoscaler);
            case "namespaces" -> namespace(object);
            case "services" -> spec(object, Defaults::service);
            case "secrets" -> object.withBody(object.body().withDefault("type", "Opaque"));
            case "limitranges" -> spec(object, spec -> each(spec, "limits", Defaults::limit));
            case "resourcequotas" -> spec(object, spec -> canonical(spec, "hard"));
            case "persistentvolumeclaims" ->
                spec(object, PodDefaults::claimSpec).withStatus(fill(object.status(), PENDING));
            case "persistentvolumes" -> spec(object, Defaults::volume).withStatus(fill(object.status(), PENDING));
            case "storageclasses.storage.k8s.io" ->
                object.withBody(
                        fill(object.body(), Fields.of("reclaimPolicy", "Delete", "volumeBindingMode", "Immediate")));
            case "priorityclasses.scheduling.k8s.io" ->
                object.withBody(fill(object.body(), Fields.of("value", 0, "preemptionPolicy", "PreemptLowerPriority")));
            case "runtimeclasses.node.k8s.io" ->
                object.withBody(present(object.body(), "overhead", overhead -> canonical(overhead, "podFixed")));
            default -> object;
        };
    }

    private static Unstructured spec(Unstructured object, UnaryOperator<Fields> defaults) {
        return object.withBody(object.body().edit("spec", spec -> defaults.apply(ZeroValues.dropped(spec))));
    }

    private static Unstructured namespace(Unstructured namespace) {
        return namespace
                .withMeta(namespace
                        .meta()
                        .withLabels(namespace.labels().with("kubernetes.io/metadata.name", namespace.name())))
                .withStatus(
                        namespace.status().withDefault("phase", namespace.isTerminating() ? "Terminating" : "Active"));
    }

    private static Fields service(Fields given) {
        Fields spec = each(
                fill(
                        given.withUnlessZero("selector", given.get("selector")),
                        Fields.of("type", "ClusterIP", "sessionAffinity", "None")),
                "ports",
                port -> fill(port, Fields.of("protocol", "TCP", "targetPort", port.get("port"))));
        String type = spec.string("type", "");
        if (type.equals("ExternalName")) {
            return spec;
        }
        return fill(
                spec,
                Fields.of(
                        "ipFamilies",
                        List.of("IPv4"),
                        "ipFamilyPolicy",
                        "SingleStack",
                        "internalTrafficPolicy",
                        "Cluster",
                        "externalTrafficPolicy",
                        type.equals("ClusterIP") ? null : "Cluster",
                        "allocateLoadBalancerNodePorts",
                        type.equals("LoadBalancer") ? true : null));
    }

    private static Fields volume(Fields spec) {
        return fill(
                canonical(spec, "capacity"),
                Fields.of("persistentVolumeReclaimPolicy", "Retain", "volumeMode", "Filesystem"));
    }

    /** A container's default limit falls back on the maximum; its default request on that, and then on the minimum. */
    private static Fields limit(Fields given) {
        Fields item = canonical(given, "max", "min", "default", "defaultRequest", "maxLimitRequestRatio");
        if (!item.string("type", "").equals("Container")) {
            return item;
        }
        Fields limits = fill(item.object("default"), item.object("max"));
        Fields requests = fill(fill(item.object("defaultRequest"), limits), item.object("min"));
        return item.withUnlessZero("default", Edits.resourceList(Resources.quantities(limits)))
                .withUnlessZero("defaultRequest", Edits.resourceList(Resources.quantities(requests)));
    }
}
