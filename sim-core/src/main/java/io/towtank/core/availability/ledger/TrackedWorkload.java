package io.towtank.core.availability.ledger;

import io.towtank.core.api.rules.Kinds;
import io.towtank.core.engine.loop.EventLoop;
import io.towtank.core.model.FieldPath;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.LinkedBag;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Scalable;
import io.towtank.core.model.Unstructured;
import io.towtank.core.model.WorkloadTemplate;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The account of a workload, which knows how many pods each kind wants. */
final class TrackedWorkload extends TrackedAccount {
    final LinkedBag<TrackedPod> members = new LinkedBag<>();

    /** The label group of its pod template, and how many wanted pods it has added to that group. */
    @Nullable
    LabelGroup template;

    int wantedInTemplate;

    /** Its object has a version whose template has not been read yet. */
    boolean templateIsNew;

    /** A disruption removed a pod, and none has replaced it. It matters only without {@code replicas}. */
    boolean lostPod;

    private final ServiceIndex namespace;
    private final Kinds kinds;
    private final boolean custom;
    private @Nullable Unstructured object;
    /** Where a custom resource has its replicas. */
    private @Nullable FieldPath customReplicas;

    private boolean deleted;

    /** For a CronJob, what each of its unfinished Jobs wants. */
    private @Nullable Map<String, Integer> jobs;

    private int wantedByJobs;

    /** For a custom resource, what each of the workloads that it controls has added to a label group. */
    private @Nullable Map<Key<?>, Part> parts;

    private record Part(LabelGroup group, int wanted) {}

    TrackedWorkload(Key<?> key, ServiceIndex namespace, Kinds kinds, EventLoop loop) {
        super(key, loop);
        this.kinds = kinds;
        this.custom = !key.kind().equals(Kind.POD) && !WorkloadTemplate.KINDS.contains(key.kind());
        this.namespace = namespace;
    }

    static boolean isBatch(Kind<?> kind) {
        return kind.equals(Kind.JOB) || kind.equals(Kind.CRON_JOB);
    }

    /** Takes a new version of the workload, or {@code null} when it is deleted or has been adopted by another. */
    void see(@Nullable Unstructured version) {
        object = version;
        if (version != null && custom) {
            Scalable scale = kinds.scale(version.kind());
            customReplicas = scale == null ? null : scale.specPath();
        }
        templateIsNew = true;
        if (deleted != (version == null || version.isTerminating())) {
            deleted = !deleted;
            startAfresh();
        }
    }

    void seeJob(String name, @Nullable Unstructured job) {
        jobs = jobs == null ? new HashMap<>() : jobs;
        int wanted = job == null || job.isTerminating() ? 0 : Jobs.wanted(job);
        Integer before = wanted == 0 ? jobs.remove(name) : jobs.put(name, wanted);
        wantedByJobs += wanted - (before == null ? 0 : before);
    }

    boolean isCustom() {
        return custom;
    }

    boolean isControllerOf(Unstructured part) {
        Owner owner = part.meta().controller();
        return owner != null && owner.is(key().kind());
    }

    /** A Service may select one revision of a custom resource, so it wants what the parts that it selects want. */
    void seePart(Unstructured part, @Nullable Unstructured present, Consumer<TrackedAccount> touch) {
        parts = parts == null ? new HashMap<>() : parts;
        Part before = parts.remove(part.key());
        if (present != null) {
            Labels labels =
                    WorkloadTemplate.podTemplate(part).object("metadata").object("labels", Labels::of);
            Part after = new Part(namespace.group(labels), part.isTerminating() ? 0 : part.replicas());
            parts.put(part.key(), after);
            after.group().addTemplates(1, after.wanted());
            after.group().services.forEach(touch);
        }
        if (before != null) {
            before.group().addTemplates(-1, -before.wanted());
            before.group().services.forEach(touch);
            namespace.dropIfEmpty(before.group());
        }
    }

    boolean hasObject() {
        return object != null;
    }

    ServiceIndex namespace() {
        return namespace;
    }

    @Nullable
    Fields podTemplate() {
        if (object == null || deleted || !kinds.of(object).hasPodTemplate()) {
            return null;
        }
        Fields template = WorkloadTemplate.podTemplate(object);
        return template.isEmpty() ? null : template;
    }

    /** A pod as the template would make it, or null without a template. */
    @Nullable
    Pod templatePod() {
        Fields fields = podTemplate();
        if (template == null || fields == null) {
            return null;
        }
        return Pod.of(Meta.named(key().namespace(), key().name()).withLabels(template.labels), fields.object("spec"));
    }

    @Override
    int countWanted() {
        Kind<?> kind = key().kind();
        if (deleted || namespace.terminating) {
            return 0;
        }
        if (kind.equals(Kind.CRON_JOB)) {
            return wantedByJobs;
        }
        if (object != null && kind.equals(Kind.JOB)) {
            return Jobs.wanted(object);
        }
        if (object != null && kind.equals(Kind.DAEMON_SET)) {
            // The controller stops counting a node that is unreachable, though it leaves the pod there.
            int desired = object.status().integer("desiredNumberScheduled", 0);
            return desired > 0 ? desired : activePods;
        }
        if (object != null && customReplicas != null && customReplicas.first(object.body()) instanceof Long count) {
            return count.intValue();
        }
        if (object != null
                && object.body().get("spec") instanceof Fields spec
                && spec.get("replicas") instanceof Number replicas) {
            return replicas.intValue();
        }
        return Math.max(activePods, lostPod ? 1 : 0);
    }

    @Override
    Stream<TrackedPod> pods() {
        return members.toList().stream();
    }
}
