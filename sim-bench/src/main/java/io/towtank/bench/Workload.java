package io.towtank.bench;

import io.towtank.core.engine.Rng;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Labels;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A cluster, and the pods to place on it. The shapes follow those of Kubernetes' own scheduler_perf. */
record Workload(List<Fields> cluster, List<Fields> pending) {
    static final List<String> NAMES = List.of("basic", "spread", "anti-affinity", "preemption", "mixed");

    private static final Fields BATCH_TAINT = Fields.of("key", "pool", "value", "batch", "effect", "NoSchedule");

    static Workload named(String name, int nodes) {
        return switch (name) {
            case "basic" -> equalPods(nodes, 2 * nodes, Fields.EMPTY);
            case "spread" -> equalPods(nodes, nodes, spread(Labels.ZONE, "web", "DoNotSchedule"));
            case "anti-affinity" -> equalPods(nodes, nodes * 3 / 5, onePerNode("web"));
            case "preemption" -> preemption(nodes / 5);
            case "mixed" -> mixed(nodes);
            default -> throw new IllegalArgumentException("no workload is named " + name + "; there are " + NAMES);
        };
    }

    /** All its objects as one List, and the check that every pod came to run. */
    String toJson() {
        Fields running =
                Fields.of("pods", Fields.of("selector", "measured", "phase", "Running"), "count", pending.size());
        Fields spec = Fields.of("steps", List.of(Fields.of("at", "end", "expect", running)));
        List<Fields> items = new ArrayList<>(cluster);
        items.addAll(pending);
        items.add(Fields.of("apiVersion", "towtank/v1", "kind", "Scenario", "spec", spec));
        return Json.text(Fields.of("apiVersion", "v1", "kind", "List", "items", items));
    }

    private static Workload equalPods(int nodes, int pods, Fields rules) {
        return new Workload(
                times(nodes, i -> node(i, 4, "general")),
                times(pods, i -> pod("p-" + i, "web", "100m", "500Mi", rules)));
    }

    /** Every node is full of small pods, and gets one large pod of a higher priority. */
    private static Workload preemption(int nodes) {
        List<Fields> cluster = new ArrayList<>(times(nodes, i -> node(i, 4, "general")));
        cluster.add(object("scheduling.k8s.io/v1", "PriorityClass", "high", Fields.EMPTY)
                .with("value", 10));
        cluster.addAll(times(
                4 * nodes,
                i -> object("v1", "Pod", "low-" + i, Fields.of("app", "batch"))
                        .with("spec", spec("900m", "500Mi", Fields.of("nodeName", "node-" + i % nodes)))
                        .with("status", Fields.of("phase", "Running"))));
        Fields high = Fields.of("priorityClassName", "high");
        return new Workload(cluster, times(nodes, i -> pod("p-" + i, "web", "3", "500Mi", high)));
    }

    /** Many small apps, each with its own size and rules, that arrive interleaved. */
    private static Workload mixed(int nodes) {
        Rng random = Rng.of(1, "mixed");
        List<String> pools = List.of("general", "general", "memory", "batch");
        List<Fields> cluster = times(nodes, i -> node(i, random.pick(List.of(8, 16, 32)), pools.get(i % 4)));
        List<Fields> pending = new ArrayList<>();
        for (int number = 0; number < nodes / 5; number++) {
            String app = "app-" + number;
            Fields rules = random.pick(List.of(
                    Fields.EMPTY,
                    Fields.of("nodeSelector", Fields.of("pool", "memory")),
                    Fields.of("tolerations", List.of(BATCH_TAINT)),
                    onePerNode(app),
                    spread(Labels.ZONE, app, "DoNotSchedule"),
                    spread(Labels.HOSTNAME, app, "ScheduleAnyway")));
            String cpu = 50 + random.nextInt(1951) + "m";
            String memory = 64 + random.nextInt(4033) + "Mi";
            pending.addAll(times(10, i -> pod(app + "-" + i, app, cpu, memory, rules)));
        }
        random.shuffle(pending);
        return new Workload(cluster, pending);
    }

    private static Fields node(int number, int cpus, String pool) {
        String name = "node-" + number;
        Fields size = Fields.of("cpu", "" + cpus, "memory", cpus * 8 + "Gi", "pods", "110");
        return object(
                        "v1",
                        "Node",
                        name,
                        Fields.of(Labels.HOSTNAME, name, Labels.ZONE, "zone-" + number % 3, "pool", pool))
                .with("spec", Fields.of("taints", pool.equals("batch") ? List.of(BATCH_TAINT) : null))
                .with("status", Fields.of("capacity", size, "allocatable", size));
    }

    private static Fields pod(String name, String app, String cpu, String memory, Fields rules) {
        return object("v1", "Pod", name, Fields.of("app", app, "measured", "yes"))
                .with("spec", spec(cpu, memory, rules));
    }

    private static Fields spec(String cpu, String memory, Fields rules) {
        Fields resources = Fields.of("requests", Fields.of("cpu", cpu, "memory", memory));
        return rules.with(
                        "containers", List.of(Fields.of("name", "main", "image", "pause:3.10", "resources", resources)))
                .with("terminationGracePeriodSeconds", 0);
    }

    private static Fields spread(String key, String app, String when) {
        Fields constraint = among(key, app).with("maxSkew", 1).with("whenUnsatisfiable", when);
        return Fields.of("topologySpreadConstraints", List.of(constraint));
    }

    private static Fields onePerNode(String app) {
        Fields required =
                Fields.of("requiredDuringSchedulingIgnoredDuringExecution", List.of(among(Labels.HOSTNAME, app)));
        return Fields.of("affinity", Fields.of("podAntiAffinity", required));
    }

    private static Fields among(String key, String app) {
        return Fields.of("topologyKey", key, "labelSelector", Fields.of("matchLabels", Fields.of("app", app)));
    }

    private static Fields object(String apiVersion, String kind, String name, Fields labels) {
        return Fields.of("apiVersion", apiVersion, "kind", kind, "metadata", Fields.of("name", name, "labels", labels));
    }

    private static List<Fields> times(int count, IntFunction<Fields> each) {
        return IntStream.range(0, count).mapToObj(each).toList();
    }
}
