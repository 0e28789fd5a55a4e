package io.towtank.core;

import io.towtank.core.manifest.Document;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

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

    private Workload(Kind<?> kind, Fields metadata, Fields spec, Fields template) {
        this.kind = kind;
        this.metadata = metadata;
        this.spec = spec;
        this.template = template;
    }

    public static Workload deployment(String name, int replicas) {
        return of(Kind.DEPLOYMENT, name, Fields.of("replicas", replicas, "selector", selector(name)));
    }

    public static Workload statefulSet(String name, int replicas) {
        return of(
                Kind.STATEFUL_SET,
                name,
                Fields.of("replicas", replicas, "selector", selector(name), "serviceName", name));
    }

    public static Workload daemonSet(String name) {
        return of(Kind.DAEMON_SET, name, Fields.of("selector", selector(name)));
    }

    /** That many pods at once, each of which ends after a time such as {@code 30s} or {@code 20s..40s}. */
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
        return new Workload(kind, labelled.with("name", name), spec, Fields.of("metadata", labelled, "spec", pod));
    }

    private static Fields selector(String name) {
        return Fields.of("matchLabels", Fields.of("app", name));
    }

    public Workload namespace(String name) {
        return new Workload(kind, metadata.with("namespace", name), spec, template);
    }

    /** The default is {@code NAME:1}. */
    public Workload image(String image) {
        return container(main -> main.with("image", image));
    }

    public Workload requests(String cpu, String memory) {
        return resources("requests", cpu, memory);
    }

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

    public Workload priorityClass(String name) {
        return podSpec(pod -> pod.with("priorityClassName", name));
    }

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

    public Workload spreadOverZones() {
        return spreadOver(Labels.ZONE);
    }

    /** A required anti-affinity that keeps its pods off each other's nodes. */
    public Workload onePerNode() {
        Fields rules = Fields.of("requiredDuringSchedulingIgnoredDuringExecution", List.of(ownPodsBy(Labels.HOSTNAME)));
        return podSpec(pod -> pod.edit("affinity", affinity -> affinity.with("podAntiAffinity", rules)));
    }

    Document toDocument() {
        Fields head = Fields.of("apiVersion", kind.apiVersion(), "kind", kind.name());
        Fields object = kind.equals(Kind.POD)
                ? head.with(
                                "metadata",
                                Fields.builder()
                                        .putAll(metadata)
                                        .putAll(template.object("metadata"))
                                        .build())
                        .with("spec", template.object("spec"))
                : head.with("metadata", metadata).with("spec", spec.with("template", template));
        return Document.of(object, toString());
    }

    @Override
    public String toString() {
        return kind.name() + " " + metadata.string("name");
    }

    private Fields ownPodsBy(String topologyKey) {
        return Fields.of("topologyKey", topologyKey, "labelSelector", selector(metadata.string("name", "")));
    }

    private Workload resources(String side, String cpu, String memory) {
        return container(main ->
                main.edit("resources", all -> all.with(side, Fields.of("cpu", cpu, "memory", memory))));
    }

    private Workload container(UnaryOperator<Fields> change) {
        return podSpec(pod -> pod.with("containers", pod.objects("containers", change)));
    }

    private Workload podMetadata(String map, String key, @Nullable String value) {
        Fields changed = template.edit("metadata", meta -> meta.edit(map, entries -> entries.with(key, value)));
        return new Workload(kind, metadata, spec, changed);
    }

    private Workload podSpec(UnaryOperator<Fields> change) {
        return new Workload(kind, metadata, spec, template.edit("spec", change));
    }

    private static Fields append(Fields parent, String list, Fields element) {
        List<Fields> longer = new ArrayList<>(parent.objects(list));
        longer.add(element);
        return parent.with(list, longer);
    }
}
