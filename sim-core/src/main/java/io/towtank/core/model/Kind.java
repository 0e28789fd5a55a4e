package io.towtank.core.model;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A kind of object. Two kinds are equal when their group and name are, whatever the version. */
public final class Kind<T extends ApiObject> {
    public static final Kind<Pod> POD = new Kind<>(Pod.class, "v1", "Pod", "pods", true, List.of("po"));
    public static final Kind<Node> NODE = new Kind<>(Node.class, "v1", "Node", "nodes", false, List.of("no"));
    public static final Kind<Unstructured> NAMESPACE = global("v1", "Namespace", "ns");
    public static final Kind<Unstructured> SERVICE = namespaced("v1", "Service", "svc");
    public static final Kind<Unstructured> CONFIG_MAP = namespaced("v1", "ConfigMap", "cm");
    public static final Kind<Unstructured> SECRET = namespaced("v1", "Secret");
    public static final Kind<Unstructured> SERVICE_ACCOUNT = namespaced("v1", "ServiceAccount", "sa");
    public static final Kind<Unstructured> LIMIT_RANGE = namespaced("v1", "LimitRange", "limits");
    public static final Kind<Unstructured> RESOURCE_QUOTA = namespaced("v1", "ResourceQuota", "quota");
    public static final Kind<Unstructured> PERSISTENT_VOLUME = global("v1", "PersistentVolume", "pv");
    public static final Kind<Unstructured> PERSISTENT_VOLUME_CLAIM = namespaced("v1", "PersistentVolumeClaim", "pvc");
    public static final Kind<Unstructured> REPLICATION_CONTROLLER = namespaced("v1", "ReplicationController", "rc");
    public static final Kind<Unstructured> DEPLOYMENT = namespaced("apps/v1", "Deployment", "deploy");
    public static final Kind<Unstructured> REPLICA_SET = namespaced("apps/v1", "ReplicaSet", "rs");
    public static final Kind<Unstructured> STATEFUL_SET = namespaced("apps/v1", "StatefulSet", "sts");
    public static final Kind<Unstructured> DAEMON_SET = namespaced("apps/v1", "DaemonSet", "ds");
    public static final Kind<Unstructured> CONTROLLER_REVISION = namespaced("apps/v1", "ControllerRevision");
    public static final Kind<Unstructured> JOB = namespaced("batch/v1", "Job");
    public static final Kind<Unstructured> CRON_JOB = namespaced("batch/v1", "CronJob", "cj");
    public static final Kind<Unstructured> HORIZONTAL_POD_AUTOSCALER =
            namespaced("autoscaling/v2", "HorizontalPodAutoscaler", "hpa");
    public static final Kind<Unstructured> POD_DISRUPTION_BUDGET =
            namespaced("policy/v1", "PodDisruptionBudget", "pdb");
    public static final Kind<Unstructured> PRIORITY_CLASS = global("scheduling.k8s.io/v1", "PriorityClass", "pc");
    public static final Kind<Unstructured> RUNTIME_CLASS = global("node.k8s.io/v1", "RuntimeClass");
    public static final Kind<Unstructured> STORAGE_CLASS = global("storage.k8s.io/v1", "StorageClass", "sc");
    public static final Kind<Unstructured> CSI_NODE = global("storage.k8s.io/v1", "CSINode");
    public static final Kind<Unstructured> CSI_DRIVER = global("storage.k8s.io/v1", "CSIDriver");
    public static final Kind<Unstructured> VOLUME_ATTACHMENT = global("storage.k8s.io/v1", "VolumeAttachment");
    public static final Kind<Unstructured> DEVICE_CLASS = global("resource.k8s.io/v1", "DeviceClass");
    public static final Kind<Unstructured> RESOURCE_SLICE = global("resource.k8s.io/v1", "ResourceSlice");
    public static final Kind<Unstructured> RESOURCE_CLAIM = namespaced("resource.k8s.io/v1", "ResourceClaim");
    public static final Kind<Unstructured> RESOURCE_CLAIM_TEMPLATE =
            namespaced("resource.k8s.io/v1", "ResourceClaimTemplate");
    public static final Kind<Unstructured> ROLE = namespaced("rbac.authorization.k8s.io/v1", "Role");
    public static final Kind<Unstructured> ROLE_BINDING = namespaced("rbac.authorization.k8s.io/v1", "RoleBinding");
    public static final Kind<Unstructured> CLUSTER_ROLE = global("rbac.authorization.k8s.io/v1", "ClusterRole");
    public static final Kind<Unstructured> CLUSTER_ROLE_BINDING =
            global("rbac.authorization.k8s.io/v1", "ClusterRoleBinding");
    public static final Kind<Unstructured> LEASE = namespaced("coordination.k8s.io/v1", "Lease");
    public static final Kind<Unstructured> ENDPOINT_SLICE = namespaced("discovery.k8s.io/v1", "EndpointSlice");
    public static final Kind<Unstructured> CUSTOM_RESOURCE_DEFINITION =
            global("apiextensions.k8s.io/v1", "CustomResourceDefinition", "crd", "crds");

    private static final List<Kind<?>> BUILT_IN = List.of(
            POD,
            NODE,
            NAMESPACE,
            SERVICE,
            CONFIG_MAP,
            SECRET,
            LIMIT_RANGE,
            RESOURCE_QUOTA,
            PERSISTENT_VOLUME,
            PERSISTENT_VOLUME_CLAIM,
            REPLICATION_CONTROLLER,
            DEPLOYMENT,
            REPLICA_SET,
            STATEFUL_SET,
            DAEMON_SET,
            CONTROLLER_REVISION,
            JOB,
            CRON_JOB,
            HORIZONTAL_POD_AUTOSCALER,
            POD_DISRUPTION_BUDGET,
            PRIORITY_CLASS,
            RUNTIME_CLASS,
            STORAGE_CLASS,
            CSI_NODE,
            CSI_DRIVER,
            VOLUME_ATTACHMENT,
            LEASE,
            ENDPOINT_SLICE,
            CUSTOM_RESOURCE_DEFINITION,
            SERVICE_ACCOUNT,
            namespaced("v1", "Event", "ev"),
            namespaced("v1", "PodTemplate"),
            of("v1", "Endpoints", "endpoints", true, List.of("ep")),
            namespaced("networking.k8s.io/v1", "Ingress", "ing"),
            global("networking.k8s.io/v1", "IngressClass"),
            namespaced("networking.k8s.io/v1", "NetworkPolicy", "netpol"),
            ROLE,
            ROLE_BINDING,
            CLUSTER_ROLE,
            CLUSTER_ROLE_BINDING,
            namespaced("storage.k8s.io/v1", "CSIStorageCapacity"),
            global("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration"),
            global("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration"),
            global("apiregistration.k8s.io/v1", "APIService"),
            DEVICE_CLASS,
            RESOURCE_SLICE,
            RESOURCE_CLAIM,
            RESOURCE_CLAIM_TEMPLATE);

    private final Class<T> type;
    private final String apiVersion;
    private final String group;
    private final String name;
    private final String plural;
    private final boolean namespaced;
    private final List<String> shortNames;
    private final int hash;

    private Kind(
            Class<T> type, String apiVersion, String name, String plural, boolean namespaced, List<String> shortNames) {
        this.type = type;
        this.apiVersion = apiVersion;
        this.group = groupOf(apiVersion);
        this.name = name;
        this.plural = plural;
        this.namespaced = namespaced;
        this.shortNames = List.copyOf(shortNames);
        this.hash = group.hashCode() * 31 + name.hashCode();
    }

    /** A kind that is not built in, as a CustomResourceDefinition describes it. */
    public static Kind<Unstructured> of(
            String apiVersion, String name, String plural, boolean namespaced, List<String> shortNames) {
        return new Kind<>(Unstructured.class, apiVersion, name, plural, namespaced, shortNames);
    }

    /** A kind whose objects are in namespaces, with the usual plural. */
    public static Kind<Unstructured> namespaced(String apiVersion, String name, String... shortNames) {
        return of(apiVersion, name, pluralOf(name), true, List.of(shortNames));
    }

    /** A kind whose objects belong to the whole cluster, with the usual plural. */
    public static Kind<Unstructured> global(String apiVersion, String name, String... shortNames) {
        return of(apiVersion, name, pluralOf(name), false, List.of(shortNames));
    }

    public static List<Kind<?>> builtIn() {
        return BUILT_IN;
    }

    /** The part of an {@code apiVersion} before its slash; empty for the core group. */
    public static String groupOf(String apiVersion) {
        return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
    }

    private static String pluralOf(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        if (lower.endsWith("y") && lower.length() > 1 && "aeiou".indexOf(lower.charAt(lower.length() - 2)) < 0) {
            return lower.substring(0, lower.length() - 1) + "ies";
        }
        return lower + (lower.endsWith("s") ? "es" : "s");
    }

    /** The preferred version, with its group. */
    public String apiVersion() {
        return apiVersion;
    }

    public String group() {
        return group;
    }

    public String name() {
        return name;
    }

    /** As in the API's paths: {@code deployments}. */
    public String plural() {
        return plural;
    }

    /** What kubectl also takes: {@code deploy}. */
    public List<String> shortNames() {
        return shortNames;
    }

    public boolean isNamespaced() {
        return namespaced;
    }

    /** Whether kubectl takes that word for this kind: {@code deployment}, {@code deployments.apps} or {@code deploy}. */
    public boolean isCalled(String word) {
        String lower = word.toLowerCase(Locale.ROOT);
        String bare = lower.endsWith("." + group) ? lower.substring(0, lower.length() - group.length() - 1) : lower;
        return bare.equalsIgnoreCase(name) || bare.equals(plural) || shortNames.contains(bare);
    }

    /** The key of that object. An empty namespace means {@code default}; a kind without namespaces ignores it. */
    public Key<T> key(String namespace, String objectName) {
        return new Key<>(this, !namespaced ? "" : namespace.isEmpty() ? "default" : namespace, objectName);
    }

    /** The key of that object of the whole cluster, or of the namespace {@code default}. */
    public Key<T> key(String objectName) {
        return key("", objectName);
    }

    /** The key of {@code namespace/name}, or of a name alone as in {@link #key(String)}. */
    public Key<T> parseKey(String text) {
        int slash = text.indexOf('/');
        return key(text.substring(0, Math.max(0, slash)), text.substring(slash + 1));
    }

    /** That object, which must be of this kind, with its static type. */
    public T cast(ApiObject object) {
        return type.cast(object);
    }

    /** Makes an object of this kind from its manifest, as it is: defaults and validation are the API server's. */
    public T decode(Fields manifest) {
        Meta meta = manifest.object("metadata", Meta::of);
        if (type == Pod.class) {
            return cast(Pod.of(meta, manifest.object("spec")).withStatus(manifest.object("status", PodStatus::of)));
        }
        if (type == Node.class) {
            return cast(Node.of(meta, manifest.object("spec"), manifest.object("status")));
        }
        return cast(Unstructured.of(
                unstructured(), meta, manifest.without("metadata").without("kind")));
    }

    @SuppressWarnings("unchecked") // The caller has ruled out Pod and Node.
    public Kind<Unstructured> unstructured() {
        return (Kind<Unstructured>) this;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Kind<?> that
                        && hash == that.hash
                        && name.equals(that.name)
                        && group.equals(that.group));
    }

    /** The same in every JVM. */
    @Override
    public int hashCode() {
        return hash;
    }

    /** As the API server's messages name it: {@code pods}, {@code deployments.apps}. */
    @Override
    public String toString() {
        return group.isEmpty() ? plural : plural + "." + group;
    }
}
