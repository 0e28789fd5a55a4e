package io.towtank.core.api.store;

import static io.towtank.core.api.store.Rules.forEach;
import static io.towtank.core.api.store.Rules.forbidden;
import static io.towtank.core.api.store.Rules.immutable;
import static io.towtank.core.api.store.Rules.inside;
import static io.towtank.core.api.store.Rules.invalid;
import static io.towtank.core.api.store.Rules.oneOf;
import static io.towtank.core.api.store.Rules.required;
import static io.towtank.core.api.store.Rules.under;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Node;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Validates an object after its defaults, and stops at the first fault. It depends on nothing else in the cluster. */
final class Validation {
    private static final String NAME = "metadata.name";
    private static final int LONGEST_CRON_JOB_NAME = 52;
    private static final int HIGHEST_USER_PRIORITY = 1_000_000_000;
    private static final List<String> MUTABLE_OF_STATEFUL_SET = List.of(
            "replicas",
            "ordinals",
            "template",
            "updateStrategy",
            "revisionHistoryLimit",
            "persistentVolumeClaimRetentionPolicy",
            "minReadySeconds");

    private Validation() {}

    static void checkNew(ApiObject object) {
        checkName(object);
        checkMetadata(object.meta());
        checkBody(object);
        if (object instanceof Pod pod
                && pod.isBound()
                && !pod.spec().schedulingGates().isEmpty()) {
            throw forbidden("spec.nodeName", "cannot be set until all schedulingGates have been cleared");
        }
    }

    static void checkMetadata(Meta meta) {
        under("metadata.labels", () -> NameRules.labels(meta.labels().toFields()));
        under("metadata.annotations", () -> NameRules.annotations(meta.annotations()));
        if (meta.owners().size() > 1
                && meta.owners().stream().filter(Owner::controller).count() > 1) {
            throw forbidden("metadata.ownerReferences", "Only one reference can have Controller set to true");
        }
    }

    static void checkChange(ApiObject before, ApiObject after) {
        checkBody(after);
        if (before instanceof Pod old && after instanceof Pod pod) {
            under("spec", () -> PodRules.checkChange(old.specFields(), pod.specFields()));
        } else if (before instanceof Unstructured old && after instanceof Unstructured other) {
            checkImmutable(old, other);
        }
    }

    private static void checkName(ApiObject object) {
        String name = object.name();
        Kind<?> kind = object.kind();
        if (name.isEmpty()) {
            throw required(NAME, "name or generateName is required");
        } else if (kind.equals(Kind.SERVICE) && Character.isDigit(name.charAt(0))) {
            throw invalid(NAME, name, "a DNS-1035 label must start with an alphabetic character");
        } else if (kind.equals(Kind.NAMESPACE) || kind.equals(Kind.SERVICE) || kind.equals(Kind.STATEFUL_SET)) {
            NameRules.label(NAME, name);
        } else if (!kind.group().endsWith("rbac.authorization.k8s.io")
                && !kind.name().equals("Event")) {
            NameRules.subdomain(NAME, name);
        }
        if (kind.equals(Kind.CRON_JOB)) {
            NameRules.atMost(NAME, name, LONGEST_CRON_JOB_NAME);
        }
        if (kind.isNamespaced()) {
            NameRules.label("metadata.namespace", object.namespace());
        }
    }

    private static void checkBody(ApiObject object) {
        if (object instanceof Pod pod) {
            under("spec", () -> PodRules.check(pod.specFields()));
            return;
        }
        if (object instanceof Node node) {
            under("spec", () -> taints(node.spec()));
            under(
                    "status",
                    () -> List.of("capacity", "allocatable")
                            .forEach(key -> inside(node.status(), key, ContainerRules::notNegative)));
            return;
        }
        Fields body = ((Unstructured) object).body();
        switch (object.kind().toString()) {
            case "deployments.apps" -> inside(body, "spec", WorkloadRules::deployment);
            case "replicasets.apps" -> inside(body, "spec", WorkloadRules::replicaSet);
            case "statefulsets.apps" -> inside(body, "spec", WorkloadRules::statefulSet);
            case "daemonsets.apps" -> inside(body, "spec", WorkloadRules::daemonSet);
            case "jobs.batch" -> inside(body, "spec", JobRules::job);
            case "cronjobs.batch" -> inside(body, "spec", JobRules::cronJob);
            case "horizontalpodautoscalers.autoscaling" -> inside(body, "spec", WorkloadRules::autoscaler);
            case "poddisruptionbudgets.policy" -> inside(body, "spec", WorkloadRules::budget);
            case "services" -> inside(body, "spec", Validation::service);
            case "persistentvolumeclaims" -> inside(body, "spec", VolumeRules::claim);
            case "persistentvolumes" -> inside(body, "spec", VolumeRules::volume);
            case "resourcequotas" -> inside(body, "spec", QuotaRules::quota);
            case "limitranges" -> inside(body, "spec", QuotaRules::limitRange);
            case "replicationcontrollers" -> inside(body, "spec", WorkloadRules::replicationController);
            case "priorityclasses.scheduling.k8s.io" -> priorityClass(object.name(), body);
            case "storageclasses.storage.k8s.io" -> {
                Rules.text(body, "provisioner");
                oneOf(body, "volumeBindingMode", "Immediate", "WaitForFirstConsumer");
                oneOf(body, "reclaimPolicy", "Delete", "Retain");
            }
            default -> {}
        }
    }

    private static void taints(Fields spec) {
        Set<String> taken = new HashSet<>();
        forEach(spec, "taints", taint -> {
            NameRules.qualified("key", taint.string("key", ""));
            NameRules.labelValue("value", taint.string("value", ""));
            if (!taken.add(taint.get("key") + ":" + Rules.text(taint, "effect"))) {
                throw invalid("", taint, "taints must be unique by key and effect pair");
            }
        });
    }

    private static void service(Fields spec) {
        String type = oneOf(spec, "type", "ClusterIP", "ExternalName", "LoadBalancer", "NodePort");
        if (spec.list("ports").isEmpty()
                && !type.equals("ExternalName")
                && !spec.string("clusterIP", "").equals("None")) {
            throw required("ports", "");
        }
        inside(spec, "selector", NameRules::labels);
        forEach(spec, "ports", port -> {
            ContainerRules.port(port, "port");
            if (spec.list("ports").size() > 1) {
                Rules.text(port, "name");
            }
        });
    }

    private static void priorityClass(String name, Fields body) {
        oneOf(body, "preemptionPolicy", "PreemptLowerPriority", "Never");
        if (name.startsWith("system-")) {
            if (!Long.valueOf(body.number("value", 0)).equals(PodClasses.SYSTEM.get(name))) {
                throw forbidden(NAME, "priority class names with 'system-' prefix are reserved for system use only");
            }
        } else if (body.number("value", 0) > HIGHEST_USER_PRIORITY) {
            throw forbidden("value", "maximum allowed value of a user defined priority is " + HIGHEST_USER_PRIORITY);
        }
    }

    static void checkMetadataChange(ApiObject before, ApiObject after) {
        if (before.isTerminating()) {
            List<String> added = new ArrayList<>(after.meta().finalizers());
            added.removeAll(before.meta().finalizers());
            if (!added.isEmpty()) {
                throw forbidden(
                        "metadata.finalizers",
                        "no new finalizers can be added if the object is being deleted, found new finalizers " + added);
            }
        }
        if (after instanceof Unstructured claim && after.kind().equals(Kind.PERSISTENT_VOLUME_CLAIM)) {
            VolumeRules.classAnnotation((Unstructured) before, claim);
        }
    }

    private static void checkImmutable(Unstructured before, Unstructured after) {
        switch (after.kind().toString()) {
            case "deployments.apps", "replicasets.apps", "daemonsets.apps" ->
                immutableInSpec(before, after, "selector");
            case "statefulsets.apps" -> {
                if (!without(before.spec(), MUTABLE_OF_STATEFUL_SET)
                        .equals(without(after.spec(), MUTABLE_OF_STATEFUL_SET))) {
                    throw forbidden(
                            "spec",
                            "updates to statefulset spec for fields other than 'replicas', 'ordinals', 'template',"
                                    + " 'updateStrategy', 'revisionHistoryLimit', 'persistentVolumeClaimRetentionPolicy'"
                                    + " and 'minReadySeconds' are forbidden");
                }
            }
            case "jobs.batch" -> {
                immutableInSpec(before, after, "selector", "completionMode");
                // A Job that has yet to start may be sent to other nodes, and an indexed one may be resized.
                if (!before.spec().bool("suspend", false) || before.status().has("startTime")) {
                    immutableInSpec(before, after, "template");
                }
                if (!after.spec().string("completionMode", "").equals("Indexed")) {
                    immutableInSpec(before, after, "completions");
                }
            }
            case "persistentvolumeclaims" -> {
                immutableInSpec(before, after, "accessModes", "selector", "volumeMode");
                immutableOnceSet(before, after, "volumeName", "storageClassName");
            }
            case "persistentvolumes" -> immutableOnceSet(before, after, "nodeAffinity");
            case "services" -> immutableOnceSet(before, after, "clusterIP");
            case "resourcequotas" -> immutableInSpec(before, after, "scopes");
            case "priorityclasses.scheduling.k8s.io" ->
                immutable(before.body(), after.body(), "value", "preemptionPolicy");
            case "storageclasses.storage.k8s.io" ->
                immutable(
                        before.body(), after.body(), "provisioner", "parameters", "reclaimPolicy", "volumeBindingMode");
            case "configmaps" -> {
                if (before.body().bool("immutable", false) && !before.body().equals(after.body())) {
                    throw forbidden("data", "field is immutable when `immutable` is set");
                }
            }
            default -> {}
        }
    }

    private static void immutableInSpec(Unstructured before, Unstructured after, String... keys) {
        under("spec", () -> immutable(before.spec(), after.spec(), keys));
    }

    private static void immutableOnceSet(Unstructured before, Unstructured after, String... keys) {
        for (String key : keys) {
            if (before.spec().has(key) && !"".equals(before.spec().get(key))) {
                immutableInSpec(before, after, key);
            }
        }
    }

    private static Fields without(Fields fields, List<String> keys) {
        Fields result = fields;
        for (String key : keys) {
            result = result.without(key);
        }
        return result;
    }
}
