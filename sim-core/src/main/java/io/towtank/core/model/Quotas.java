package io.towtank.core.model;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What objects count for in a ResourceQuota. The API server and the quota controller both go by this. */
public final class Quotas {
    private static final Quantity ONE = Quantity.parse(1L);
    private static final Map<String, Quantity> SPENT_POD = Map.of("count/pods", ONE);
    private static final List<String> COMPUTE = List.of(Resources.CPU, Resources.MEMORY, Resources.EPHEMERAL_STORAGE);
    private static final List<String> COUNTED_BY_PLURAL = List.of(
            "configmaps", "persistentvolumeclaims", "replicationcontrollers", "resourcequotas", "secrets", "services");

    private record PodUsage(Map<String, Quantity> amounts) {}

    private Quotas() {}

    /** What the object uses at that time, sorted by the names that a quota's {@code hard} has for it. */
    public static Map<String, Quantity> usage(ApiObject object, long now) {
        if (object instanceof Pod pod) {
            return pod.isFinished() || now > chargedUntil(pod)
                    ? SPENT_POD
                    : pod.specFields().decoded(PodUsage.class, Quotas::podUsage).amounts();
        }
        Map<String, Quantity> usage = new TreeMap<>();
        usage.put("count/" + object.kind(), ONE);
        if (COUNTED_BY_PLURAL.contains(object.kind().toString())) {
            usage.put(object.kind().plural(), ONE);
        }
        if (object instanceof Unstructured service && object.kind().equals(Kind.SERVICE)) {
            addService(service.spec(), usage);
        } else if (object instanceof Unstructured claim && object.kind().equals(Kind.PERSISTENT_VOLUME_CLAIM)) {
            addClaim(claim, usage);
        }
        return Collections.unmodifiableMap(usage);
    }

    /** The last moment at which a terminating pod is charged; {@code Long.MAX_VALUE} for any other. */
    public static long chargedUntil(Pod pod) {
        return pod.isTerminating()
                ? pod.meta().deletionTime() + Times.seconds(pod.meta().deletionGraceSeconds())
                : Long.MAX_VALUE;
    }

    /** Whether the object is in the quota's namespace and within all its scopes. */
    public static boolean covers(Unstructured quota, ApiObject object) {
        if (!quota.namespace().equals(object.namespace())) {
            return false;
        }
        for (String scope : quota.spec().strings("scopes")) {
            if (!inScope(new Requirement(scope, Requirement.Operator.EXISTS, List.of()), object)) {
                return false;
            }
        }
        for (Fields term : quota.spec().object("scopeSelector").objects("matchExpressions")) {
            if (!inScope(Requirement.of(term.with("key", term.string("scopeName", ""))), object)) {
                return false;
            }
        }
        return true;
    }

    /** The quota's {@code status}, with {@code hard} and {@code used}, when these are the objects that exist. */
    public static Fields status(Unstructured quota, Iterable<? extends ApiObject> objects, long now) {
        Fields hard = quota.spec().object("hard");
        Map<String, Quantity> used = new TreeMap<>();
        hard.keys().forEach(name -> used.put(name, Quantity.ZERO));
        for (ApiObject object : objects) {
            if (covers(quota, object)) {
                usage(object, now)
                        .forEach((name, amount) -> used.computeIfPresent(name, (key, sum) -> sum.plus(amount)));
            }
        }
        Fields.Builder written = Fields.builder();
        used.forEach((name, amount) -> written.put(name, amount.toString()));
        return Fields.builder()
                .putUnlessZero("hard", hard)
                .putUnlessZero("used", written.build())
                .build();
    }

    private static boolean inScope(Requirement scope, ApiObject object) {
        if (object instanceof Unstructured claim && object.kind().equals(Kind.PERSISTENT_VOLUME_CLAIM)) {
            return scope.key().equals("VolumeAttributesClass")
                    && scope.accepts(claim.spec().string("volumeAttributesClassName"));
        }
        if (!(object instanceof Pod pod)) {
            return false;
        }
        PodSpec spec = pod.spec();
        return switch (scope.key()) {
            case "Terminating" -> spec.fields().has("activeDeadlineSeconds");
            case "NotTerminating" -> !spec.fields().has("activeDeadlineSeconds");
            case "BestEffort" -> spec.qosClass() == QosClass.BEST_EFFORT;
            case "NotBestEffort" -> spec.qosClass() != QosClass.BEST_EFFORT;
            case "PriorityClass" -> scope.accepts(spec.fields().string("priorityClassName"));
            case "CrossNamespacePodAffinity" -> crosses(spec.podAffinity()) || crosses(spec.podAntiAffinity());
            default -> false;
        };
    }

    private static boolean crosses(PodAffinity affinity) {
        return Stream.concat(affinity.required().stream(), affinity.preferred().stream())
                .anyMatch(term -> !term.namespaces().isEmpty()
                        || !term.namespaceSelector().isNothing());
    }

    private static PodUsage podUsage(Fields fields) {
        PodSpec spec = PodSpec.of(fields);
        Map<String, Quantity> usage = new TreeMap<>(SPENT_POD);
        usage.put(Resources.PODS, ONE);
        spec.total("requests").forEach((name, amount) -> {
            usage.put("requests." + name, amount);
            if (COMPUTE.contains(name) || name.startsWith("hugepages-")) {
                usage.put(name, amount);
            }
        });
        spec.total("limits").forEach((name, amount) -> {
            if (COMPUTE.contains(name)) {
                usage.put("limits." + name, amount);
            }
        });
        return new PodUsage(Collections.unmodifiableMap(usage));
    }

    private static void addService(Fields spec, Map<String, Quantity> usage) {
        String type = spec.string("type", "");
        boolean balanced = type.equals("LoadBalancer");
        if (balanced) {
            usage.put("services.loadbalancers", ONE);
        }
        if (balanced || type.equals("NodePort")) {
            boolean all = !balanced || spec.bool("allocateLoadBalancerNodePorts", true);
            long ports = spec.objects("ports").stream()
                    .filter(port -> all || port.has("nodePort"))
                    .count();
            usage.put("services.nodeports", Quantity.parse(ports));
        }
    }

    /** A claim is charged in whole bytes, and for what it was allocated if that is more than it requests. */
    private static void addClaim(Unstructured claim, Map<String, Quantity> usage) {
        Quantity requested = storageIn(claim.spec().object("resources").object("requests"));
        Quantity allocated = storageIn(claim.status().object("allocatedResources"));
        Quantity storage = allocated.compareTo(requested) > 0 ? allocated : requested;
        Quantity bytes = Quantity.parse(storage.whole());
        storage = bytes.compareTo(storage) > 0 ? bytes : storage;
        usage.put("requests.storage", storage);
        String storageClass = StorageClasses.nameOf(claim);
        if (!storageClass.isEmpty()) {
            usage.put(storageClass + ".storageclass.storage.k8s.io/persistentvolumeclaims", ONE);
            usage.put(storageClass + ".storageclass.storage.k8s.io/requests.storage", storage);
        }
    }

    private static Quantity storageIn(Fields resources) {
        return Resources.quantities(resources).getOrDefault("storage", Quantity.ZERO);
    }
}
