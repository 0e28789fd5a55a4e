package io.towtank.core.api.admission;

import io.towtank.core.api.ApiServer;
import io.towtank.core.api.rules.AdmissionPlugin;
import io.towtank.core.api.store.Storage;
import io.towtank.core.availability.Workloads;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.manifest.reader.Memo;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.core.model.WorkloadTemplate;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Stands in for mutating webhooks: a workload's new pods get what its newest pod of time 0 shows was added. */
final class Injections implements AdmissionPlugin {
    static final Gap INJECTION = Gap.hindrance(
            "mutating-webhook",
            "A new pod, or its namespace, opts in to injection or a mutating webhook, and no pod of a dump shows what that adds.");

    private static final List<String> OFF = List.of("false", "disabled");

    private final ApiServer server;
    private final Storage storage;
    private final Webhooks webhooks;
    private final Map<Key<?>, Learned> byWorkload = new HashMap<>();

    /** An injection holds only while the pods opt in as they did: by those marks, and to those webhooks. */
    private record Learned(
            Injection injection, List<String> marks, List<String> webhooks, Memo<Fields, Fields> specs) {}

    Injections(ApiServer server, Storage storage, Webhooks webhooks) {
        this.server = server;
        this.storage = storage;
        this.webhooks = webhooks;
    }

    /** Learns from the pods of time 0. */
    void start() {
        Map<Key<?>, Pod> newest = new LinkedHashMap<>();
        for (Pod pod : storage.list(Kind.POD)) {
            Unstructured owner = ownerOf(pod);
            if (owner != null && isMadeFrom(owner, pod)) {
                newest.merge(
                        Workloads.of(server, owner),
                        pod,
                        (one, other) -> other.meta().creationTime() > one.meta().creationTime() ? other : one);
            }
        }
        newest.forEach((workload, pod) -> byWorkload.put(workload, learn(pod)));
    }

    private Learned learn(Pod pod) {
        Fields template = WorkloadTemplate.podTemplate(Objects.requireNonNull(ownerOf(pod)));
        // A resize raises the pod's generation, and the LimitRanges of the input set their defaults anew.
        boolean withResources = pod.meta().generation() <= 1
                && (!pod.meta().annotations().has(LimitRanger.ANNOTATION)
                        || storage.list(Kind.LIMIT_RANGE, pod.namespace()).isEmpty());
        Fields metadata = template.object("metadata");
        Pod fresh = pod.withMeta(pod.meta()
                .withLabels(Labels.of(metadata.object("labels")))
                .withAnnotations(metadata.object("annotations")));
        return new Learned(
                Injection.between(template.object("spec"), pod.specFields(), withResources),
                marks(fresh),
                optIns(webhooks.mutating(fresh)),
                new Memo<>());
    }

    private @Nullable Unstructured ownerOf(Pod pod) {
        Owner owner = pod.meta().controller();
        return owner == null || !WorkloadTemplate.isWorkload(owner)
                ? null
                : (Unstructured) storage.get(
                        server.kind(owner.apiVersion(), owner.kind()).key(pod.namespace(), owner.name()));
    }

    /** Whether the pod has the owner's present template. A webhook may rewrite images, so those are asked last. */
    private static boolean isMadeFrom(Unstructured owner, Pod pod) {
        String revision = owner.status().string("updateRevision");
        if (revision != null) {
            return revision.equals(pod.labels().get("controller-revision-hash"));
        }
        String generation = owner.meta().annotations().string("deprecated.daemonset.template.generation");
        if (generation != null) {
            return generation.equals(pod.labels().get("pod-template-generation"));
        }
        boolean fixed = owner.kind().equals(Kind.JOB)
                || (owner.kind().equals(Kind.REPLICA_SET) && owner.meta().controller() != null);
        return WorkloadTemplate.podTemplate(owner).object("spec").objects("containers").stream()
                .allMatch(wanted -> pod.spec().containers().stream()
                        .anyMatch(container -> container.name().equals(wanted.get("name"))
                                && (fixed || container.image().equals(wanted.get("image")))));
    }

    @Override
    public ApiObject mutate(ApiObject object, Request request) {
        if (!(object instanceof Pod pod) || !request.isNew() || pod.isMirror()) {
            return object;
        }
        List<Webhook> called = webhooks.mutating(pod);
        if (!called.isEmpty() && called.stream().allMatch(webhooks::isDown)) {
            return pod;
        }
        List<String> marks = marks(pod);
        Learned learned = byWorkload.isEmpty() ? null : byWorkload.get(Workloads.of(server, pod));
        if (learned == null
                || !learned.marks().equals(marks)
                || !learned.webhooks().equals(optIns(called))) {
            reportUnknown(pod, marks, called, request.reporter());
            return pod;
        }
        Fields spec = learned.specs().get(pod.specFields());
        if (spec == null) {
            spec = learned.injection().applyTo(pod.specFields());
            learned.specs().put(pod.specFields(), spec);
            if (learned.injection().isUncertainFor(spec)) {
                String text = "admission changed the resources of its pods in the dump, and it now asks for others";
                request.reporter().report(INJECTION.about(Workloads.of(server, pod), text));
            }
        }
        return pod.withSpec(spec);
    }

    /** Injectors either select by a label, or see every pod and act on those that ask for it. */
    private void reportUnknown(Pod pod, List<String> marks, List<Webhook> called, Reporter reporter) {
        String lack = ", so new pods lack what it would add, such as a sidecar's requests";
        for (Webhook webhook : called) {
            if (webhook.matcher().isOptIn() || !marks.isEmpty()) {
                reporter.report(INJECTION
                        .about(webhook.configuration(), "the webhook " + webhook.name() + " is not called" + lack)
                        .affecting(List.of(Workloads.of(server, pod))));
            }
        }
        if (called.isEmpty() && !marks.isEmpty()) {
            reporter.report(
                    INJECTION.about(Workloads.of(server, pod), "no injector is called for " + marks.get(0) + lack));
        }
    }

    private static List<String> optIns(List<Webhook> called) {
        return called.stream()
                .filter(each -> each.matcher().isOptIn())
                .map(Webhook::name)
                .toList();
    }

    /** The labels and annotations by which the pod or its namespace asks for injection, less those that the pod turns off. */
    private List<String> marks(Pod pod) {
        Map<String, String> byInjector = new TreeMap<>();
        Unstructured namespace = storage.get(Kind.NAMESPACE.key(pod.namespace()));
        if (namespace != null) {
            readMarks(namespace.meta().annotations(), byInjector);
            readMarks(namespace.labels().toFields(), byInjector);
        }
        readMarks(pod.meta().annotations(), byInjector);
        readMarks(pod.labels().toFields(), byInjector);
        return byInjector.isEmpty()
                ? List.of()
                : byInjector.values().stream().filter(mark -> !mark.isEmpty()).toList();
    }

    /** A mark that turns an injector off is kept as an empty text. Istio has several keys for its one injector. */
    private static void readMarks(Fields fields, Map<String, String> byInjector) {
        for (int i = 0; i < fields.size(); i++) {
            String key = fields.keyAt(i);
            if (key.contains("inject") || key.equals("dapr.io/enabled")) {
                String value = fields.string(key, "");
                byInjector.put(key.contains("istio") ? "istio" : key, OFF.contains(value) ? "" : key + "=" + value);
            } else if (key.equals("istio.io/rev")) {
                byInjector.putIfAbsent("istio", key + "=" + fields.string(key, ""));
            }
        }
    }
}
