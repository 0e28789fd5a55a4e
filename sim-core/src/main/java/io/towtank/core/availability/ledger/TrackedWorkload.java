package io.towtank.core.availability.ledger;

import io.towtank.core.engine.loop.EventLoop;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Pod;
import io.towtank.core.model.ScalableKinds;
import io.towtank.core.model.Unstructured;
import io.towtank.core.model.WorkloadTemplate;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The account of a workload, which knows how many pods each kind wants. */
final class TrackedWorkload extends TrackedAccount {
    final Set<TrackedPod> members = new LinkedHashSet<>(2);

    /** The label group of its pod template, and how many wanted pods it has added to that group. */
    @Nullable
    LabelGroup template;

    int wantedInTemplate;

    /** Its object has a version whose template has not been read yet. */
    boolean templateIsNew;

    /** A disruption removed a pod, and none has replaced it. It matters only without {@code replicas}. */
    boolean lostPod;

    private final ServiceIndex namespace;
    private @Nullable Unstructured object;
    private boolean deleted;

    /** For a CronJob, what each of its unfinished Jobs wants. */
    private @Nullable Map<String, Integer> jobs;

    private int wantedByJobs;

    TrackedWorkload(Key<?> key, ServiceIndex namespace, EventLoop loop) {
        super(key, loop);
        this.namespace = namespace;
    }

    static boolean runsPods(Kind<?> kind) {
        return ScalableKinds.ALL.contains(kind) || kind.equals(Kind.DAEMON_SET) || isBatch(kind);
    }

    static boolean isBatch(Kind<?> kind) {
        return kind.equals(Kind.JOB) || kind.equals(Kind.CRON_JOB);
    }

    /** Takes a new version of the workload, or {@code null} when it is deleted or has been adopted by another. */
    void see(@Nullable Unstructured version) {
        object = version;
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

    boolean hasObject() {
        return object != null;
    }

    ServiceIndex namespace() {
        return namespace;
    }

    @Nullable
    Fields podTemplate() {
        if (object == null || deleted || !runsPods(key().kind())) {
            return null;
        }
        return WorkloadTemplate.podTemplate(object);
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
        if (object != null
                && object.body().get("spec") instanceof Fields spec
                && spec.get("replicas") instanceof Number replicas) {
            return replicas.intValue();
        }
        return Math.max(activePods, lostPod ? 1 : 0);
    }

    @Override
    Stream<TrackedPod> pods() {
        return members.stream();
    }
}
