package io.towtank.core;

import io.towtank.core.manifest.Document;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Pod;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * A workload in a line or two, for tests that care for little more than its size. Its pods have the label {@code
 * app=NAME} and one container, {@code main}. Each method gives a changed copy.
 *
 * <pre>{@code sim.apply(Workload.deployment("web", 6).requests("500m", "1Gi").spreadOverZones());}</pre>
 */
public final class Workload {
    private final Kind<?> kind;
    private final Fields metadata;
    private final Fields spec;
    private final Fields template;

    /** By kind, the specs of the objects that come with it, which share its name. */
    private final Map<Kind<?>, Fields> companions;

    private Workload(Kind<?> kind, Fields metadata, Fields spec, Fields template, Map<Kind<?>, Fields> companions) {
        this.kind = kind;
        this.metadata = metadata;
        this.spec = spec;
        this.template = template;
        this.companions = companions;
    }

    /** A Deployment with the default rolling update. */
    public static Workload deployment(String name, int replicas) {
        return of(Kind.DEPLOYMENT, name, Fields.of("replicas", replicas, "selector", selector(name)));
    }

    /** A StatefulSet without volumes, whose pods start one after another. */
    public static Workload statefulSet(String name, int replicas) {
        return of(
                Kind.STATEFUL_SET,
                name,
                Fields.of("replicas", replicas, "selector", selector(name), "serviceName", name));
    }

    /** A DaemonSet: one pod on each node that takes it. */
    public static Workload daemonSet(String name) {
        return of(Kind.DAEMON_SET, name, Fields.of("selector", selector(name)));
    }

    /** A Job of that many pods at once, each of which ends after a time such as {@code 30s} or {@code 20s..40s}. */
    public static Workload job(String name, int pods, String runFor) {
        return of(Kind.JOB, name, Fields.of("completions", pods, "parallelism", pods))
                .annotation("towtank/run-for", runFor)
                .podSpec(pod -> pod.with("restartPolicy", "Never"));
    }

    /** A bare pod, which nothing replaces. */
    public static Workload pod(String name) {
        return of(Kind.POD, name, Fields.EMPTY);
    }

    private static Workload of(Kind<?> kind, String name, Fields spec) {
        Fields labelled = Fields.of("labels", Fields.of("app", name));
        Fields pod = Fields.of("containers", List.of(Fields.of("name", "main", "image", name + ":1")));
        return new Workload(
                kind,
                labelled.with("name", name),
                spec,
                Fields.of("metadata", labelled, "spec", pod),
                Collections.emptyMap());
    }

    private static Fields selector(String name) {
        return Fields.of("matchLabels", Fields.of("app", name));
    }

    /** The default is {@code default}. The namespace need not exist yet. */
    public Workload namespace(String name) {
        return new Workload(kind, metadata.with("namespace", name), spec, template, companions);
    }

    /** The default is {@code NAME:1}. */
    public Workload image(String image) {
        return container(main -> main.with("image", image));
    }

    /** Quantities such as {@code 500m} and {@code 1Gi}. The default is none. */
    public Workload requests(String cpu, String memory) {
        return resources("requests", cpu, memory);
    }

    /** Without {@link #requests}, these are its requests too. */
    public Workload limits(String cpu, String memory) {
        return resources("limits", cpu, memory);
    }

    /** A further label of its pods. */
    public Workload label(String key, String value) {
        return podMetadata("labels", key, value);
    }

    /** An annotation of its pods, such as {@code towtank/ready-after}. */
    public Workload annotation(String key, String value) {
        return podMetadata("annotations", key, value);
    }

    /** The class must exist, as {@code system-cluster-critical} and {@code system-node-critical} always do. */
    public Workload priorityClass(String name) {
        return podSpec(pod -> pod.with("priorityClassName", name));
    }

    /** A further label that its nodes must have. */
    public Workload nodeSelector(String key, String value) {
        return podSpec(pod -> pod.edit("nodeSelector", labels -> labels.with(key, value)));
    }

    /** Tolerates every taint with that key. */
    public Workload tolerate(String key) {
        return podSpec(pod -> append(pod, "tolerations", Fields.of("key", key, "operator", "Exists")));
    }

    /** A hard spread constraint with a skew of 1. */
    public Workload spreadOver(String topologyKey) {
        Fields constraint = ownPodsBy(topologyKey).with("maxSkew", 1).with("whenUnsatisfiable", "DoNotSchedule");
        return podSpec(pod -> append(pod, "topologySpreadConstraints", constraint));
    }

    /** As {@link #spreadOver}, for {@code topology.kubernetes.io/zone}. */
    public Workload spreadOverZones() {
        return spreadOver(Labels.ZONE);
    }

    /** A required anti-affinity that keeps its pods off each other's nodes. */
    public Workload onePerNode() {
        Fields rules = Fields.of("requiredDuringSchedulingIgnoredDuringExecution", List.of(ownPodsBy(Labels.HOSTNAME)));
        return podSpec(pod -> pod.edit("affinity", affinity -> affinity.with("podAntiAffinity", rules)));
    }

    /** Adds a PodDisruptionBudget of its name, in place of an earlier one, that keeps that many of its pods. */
    public Workload budgetMinAvailable(int pods) {
        return budget("minAvailable", pods);
    }

    /** Adds a PodDisruptionBudget of its name, in place of an earlier one, that lets that many of its pods be away. */
    public Workload budgetMaxUnavailable(int pods) {
        return budget("maxUnavailable", pods);
    }

    /**
     * Adds a HorizontalPodAutoscaler of its name, as {@code kubectl autoscale} does. It needs {@link #requests}, and a
     * load such as {@code Behaviour.of("app=web").totalCpu("3")}. To apply the workload again resets its replicas.
     *
     * @param cpuPercent the share of their requests that its pods should use
     * @throws IllegalStateException unless this is a Deployment or a StatefulSet
     */
    public Workload autoscale(int minReplicas, int maxReplicas, int cpuPercent) {
        if (!spec.has("replicas")) {
            throw new IllegalStateException(this + " has no replicas to scale");
        }
        Fields target = Fields.of("type", "Utilization", "averageUtilization", cpuPercent);
        Fields metric = Fields.of("type", "Resource", "resource", Fields.of("name", "cpu", "target", target));
        return companion(
                Kind.HORIZONTAL_POD_AUTOSCALER,
                Fields.of("scaleTargetRef", head(kind).with("name", name()), "metrics", List.of(metric))
                        .with("minReplicas", minReplicas)
                        .with("maxReplicas", maxReplicas));
    }

    /**
     * This {@link #pod} as an actor hands it to the API server.
     *
     * @throws IllegalStateException if it is of another kind, or has a budget
     */
    public Pod toPod() {
        return Kind.POD.decode(toBarePod().content());
    }

    Document toBarePod() {
        if (!kind.equals(Kind.POD) || !companions.isEmpty()) {
            throw new IllegalStateException(this + " is more than a pod: use Workload.pod, without a budget");
        }
        return toDocument();
    }

    static List<Document> toDocuments(Workload... workloads) {
        List<Document> documents = new ArrayList<>();
        for (Workload workload : workloads) {
            documents.add(workload.toDocument());
            workload.companions.forEach(
                    (kind, spec) -> documents.add(workload.document(kind, workload.metadata, spec)));
        }
        return documents;
    }

    private Document toDocument() {
        if (!kind.equals(Kind.POD)) {
            return document(kind, metadata, spec.with("template", template));
        }
        Fields merged = Fields.builder()
                .putAll(metadata)
                .putAll(template.object("metadata"))
                .build();
        return document(kind, merged, template.object("spec"));
    }

    private Document document(Kind<?> of, Fields itsMetadata, Fields itsSpec) {
        return Document.of(head(of).with("metadata", itsMetadata).with("spec", itsSpec), of.name() + " " + name());
    }

    private static Fields head(Kind<?> kind) {
        return Fields.of("apiVersion", kind.apiVersion(), "kind", kind.name());
    }

    @Override
    public String toString() {
        return kind.name() + " " + name();
    }

    private String name() {
        return metadata.string("name", "");
    }

    private Workload budget(String bound, int pods) {
        return companion(Kind.POD_DISRUPTION_BUDGET, Fields.of(bound, pods, "selector", selector(name())));
    }

    private Workload companion(Kind<?> of, Fields itsSpec) {
        Map<Kind<?>, Fields> more = new LinkedHashMap<>(companions);
        more.put(of, itsSpec);
        return new Workload(kind, metadata, spec, template, more);
    }

    private Fields ownPodsBy(String topologyKey) {
        return Fields.of("topologyKey", topologyKey, "labelSelector", selector(name()));
    }

    private Workload resources(String side, String cpu, String memory) {
        return container(main ->
                main.edit("resources", all -> all.with(side, Fields.of("cpu", cpu, "memory", memory))));
    }

    private Workload container(UnaryOperator<Fields> change) {
        return podSpec(pod -> pod.with("containers", pod.objects("containers", change)));
    }

    private Workload podMetadata(String map, String key, String value) {
        Fields changed = template.edit("metadata", meta -> meta.edit(map, entries -> entries.with(key, value)));
        return new Workload(kind, metadata, spec, changed, companions);
    }

    private Workload podSpec(UnaryOperator<Fields> change) {
        return new Workload(kind, metadata, spec, template.edit("spec", change), companions);
    }

    private static Fields append(Fields parent, String list, Fields element) {
        List<Fields> longer = new ArrayList<>(parent.objects(list));
        longer.add(element);
        return parent.with(list, longer);
    }
}
