package io.towtank.scenarios;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;

/** A small cluster with one workload of each kind, random steps of every kind, and at last steps that mend the cluster. */
final class RandomScenario {
    private static final String NODE = "selector: towtank/node-group=pool, pick: 1";
    private static final List<String> NAMESPACES = List.of("default", "shop");
    private static final List<String> COMPONENTS = List.of("scheduler", "kubelet", "controllers");
    private static final List<String> SCALABLE = List.of("Deployment", "StatefulSet", "ReplicaSet");
    private static final List<String> ROLLING = List.of("Deployment", "StatefulSet", "DaemonSet");
    private static final List<String> GIVEN =
            List.of("Deployment", "StatefulSet", "ReplicaSet", "DaemonSet", "Job", "Service", "PodDisruptionBudget");
    private static final List<String> MADE =
            List.of("Pod", "ReplicaSet", "ControllerRevision", "PersistentVolumeClaim", "EndpointSlice");
    /** Most steps come so soon after the last that the controllers are still at work. */
    private static final List<Integer> GAPS_IN_MILLIS = List.of(1, 10, 30, 100, 1_000, 6_000, 60_000, 400_000);

    /** The given objects that a step deleted and none applied again, as {@code NAMESPACE/KIND/NAME}. */
    final Set<String> deleted = new TreeSet<>();

    final String text;

    private final Random random;
    private final List<String> steps = new ArrayList<>();
    private long millis;
    private boolean hasStaticPod;

    RandomScenario(long seed) {
        random = new Random(seed);
        for (int left = 3 + random.nextInt(20); left > 0; left--) {
            millis += random.nextInt(any(GAPS_IN_MILLIS));
            add(action());
        }
        millis += random.nextInt(any(GAPS_IN_MILLIS));
        COMPONENTS.forEach(component -> add("startComponent: " + component));
        add("recoverNode: {selector: kubernetes.io/os}");
        add("setCondition: {selector: kubernetes.io/os, type: DiskPressure, status: 'False'}");
        add("patch: {target: node, selector: kubernetes.io/os, merge: {spec: {unschedulable: false}}}");
        StringBuilder objects = new StringBuilder(Samples.document(
                "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: disk}, provisioner: example.com/disk,"
                        + " volumeBindingMode: " + any(List.of("Immediate", "WaitForFirstConsumer")) + "}"));
        for (String namespace : NAMESPACES) {
            objects.append(Samples.document("{apiVersion: v1, kind: ResourceQuota, metadata: {name: all, namespace: "
                    + namespace + "}, spec: {hard: {pods: 200}}}"));
            GIVEN.forEach(kind -> objects.append(Samples.document(object(kind, namespace))));
        }
        text = Samples.text(
                "hunt: " + random.nextBoolean() + "\nnodeGroups: [{name: pool, size: 3}, {name: spare, size: 1}]\n"
                        + "behaviours: [{selector: app=job, runFor: 1s..40s}]\nsteps:\n" + String.join("", steps),
                objects.toString());
    }

    private void add(String action) {
        steps.add("- {at: " + millis + "ms, " + action + "}\n");
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static String nameOf(String kind) {
        return kind.toLowerCase(Locale.ROOT);
    }

    private String given(String kind, String namespace) {
        return "target: " + nameOf(kind) + ", namespace: " + namespace + ", selector: given";
    }

    private String action() {
        String namespace = any(NAMESPACES);
        String cascade = "cascade: " + any(List.of("background", "foreground", "orphan"));
        String pods = "target: pod, namespace: " + namespace + ", selector: app, pick: 2";
        String kind = any(GIVEN);
        return switch (random.nextInt(25)) {
            case 0, 1, 2 -> {
                deleted.add(namespace + "/" + kind + "/" + nameOf(kind));
                yield "delete: {" + given(kind, namespace) + ", " + cascade + "}";
            }
            case 3, 4 -> {
                deleted.remove("default/" + kind + "/" + nameOf(kind));
                yield "apply: " + object(kind, "default");
            }
            case 5 -> {
                deleted.add("/Namespace/shop");
                yield "delete: {target: namespace, selector: kubernetes.io/metadata.name=shop, " + cascade + "}";
            }
            case 6, 7 ->
                "delete: {target: " + nameOf(any(MADE)) + ", namespace: " + namespace
                        + ", selector: '!given', pick: 1, " + cascade + "}";
            case 8 -> "delete: {" + pods + ", gracePeriodSeconds: 0}";
            case 9 -> "delete: {target: node, " + NODE + "}";
            case 10, 11 -> "scale: {" + given(any(SCALABLE), namespace) + ", replicas: " + random.nextInt(6) + "}";
            case 12, 13 -> "restart: {" + given(any(ROLLING), namespace) + "}";
            case 14 ->
                "patch: {" + given("Job", namespace) + ", merge: {spec: {parallelism: " + (1 + random.nextInt(3))
                        + "}}}";
            case 15 -> "evict: {" + pods + "}";
            case 16 -> "drain: {" + NODE + ", force: true}";
            case 17 -> "failNode: {" + NODE + "}";
            case 18 -> "recoverNode: {" + NODE + "}";
            case 19 -> "setCondition: {" + NODE + ", type: DiskPressure}";
            case 20 -> {
                hasStaticPod = !hasStaticPod;
                yield hasStaticPod
                        ? "addStaticPod: {node: spare-1, pod: " + Samples.pod("static", "") + "}"
                        : "removeStaticPod: {node: spare-1, name: static}";
            }
            case 21 ->
                "behaviours: {selector: app, " + any(List.of("stopAfter: never", "stopAfter: 5s", "readyAfter: 20s"))
                        + "}";
            case 22 -> "stockout: {nodeGroup: pool, for: 1m}";
            case 23 -> "stopComponent: " + any(COMPONENTS);
            default -> "startComponent: " + any(COMPONENTS);
        };
    }

    private String object(String kind, String namespace) {
        String labels = "{app: " + nameOf(kind) + "}";
        String template = "template: {metadata: {labels: " + labels + "}, spec: {containers: [{name: c, image: c}]";
        String pods = "selector: {matchLabels: " + labels + "}, " + template + "}}";
        String rest =
                switch (kind) {
                    case "Service" -> "v1, spec: {selector: {app: deployment}, ports: [{port: 80}]}";
                    case "PodDisruptionBudget" ->
                        "policy/v1, spec: {selector: {matchLabels: {app: deployment}}, maxUnavailable: 1}";
                    case "Job" ->
                        "batch/v1, spec: {completions: 4, parallelism: 2, " + template + ", restartPolicy: Never}}}";
                    case "DaemonSet" -> "apps/v1, spec: {" + pods + "}";
                    case "StatefulSet" ->
                        "apps/v1, spec: {replicas: 2, " + pods
                                + ", persistentVolumeClaimRetentionPolicy: {whenDeleted: "
                                + any(List.of("Retain", "Delete"))
                                + ", whenScaled: " + any(List.of("Retain", "Delete"))
                                + "}, volumeClaimTemplates: [{metadata: {name: data}, spec: {storageClassName: disk,"
                                + " accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}";
                    case "Deployment" -> "apps/v1, spec: {replicas: 3, " + pods + "}";
                    default -> "apps/v1, spec: {replicas: 2, " + pods + "}";
                };
        return "{kind: " + kind + ", metadata: {name: " + nameOf(kind) + ", namespace: " + namespace
                + ", labels: {given: 'yes'}}, apiVersion: " + rest + "}";
    }
}
