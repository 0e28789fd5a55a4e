package io.towtank.plugins.controllers.job;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Backoff;
import io.towtank.core.actor.WorkQueue;
import io.towtank.core.api.ApiClient;
import io.towtank.core.api.View;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.workload.ControlLoop;
import io.towtank.plugins.controllers.workload.Sync;
import io.towtank.plugins.controllers.workload.SyncOptions;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs Jobs to their end, and takes the finalizer off the pods that no Job will count any more. */
public final class JobController implements ControlLoop.Controller<Pod, JobPods> {
    private static final Gap MANAGED_BY = new Gap("job-manager", "A Job's `managedBy` names another controller.");

    static final long BATCH_PERIOD = Times.SECOND;

    private static final Backoff AFTER_REFUSAL = new Backoff(Times.SECOND, Times.MINUTE);
    private static final String OWN_NAME = "kubernetes.io/job-controller";

    private final ActorContext context;
    private final ControlLoop<Pod, JobPods> loop;
    private final View<Unstructured> jobs;
    private final WorkQueue<Key<Pod>> strays;

    private JobController(ActorContext context, SyncOptions options) {
        this.context = context;
        this.loop = new ControlLoop<>(context, options, Kind.JOB, Kind.POD, this);
        this.jobs = context.view(Kind.JOB);
        this.strays = new WorkQueue<>(context, loop.client(), options.workers(), JobController::release);
    }

    /**
     * The controller.
     *
     * @param givenPods the pods of time 0, of which some may be held for a Job that is not there
     */
    public static Actor actor(SyncOptions options, List<Pod> givenPods) {
        boolean anyTracked = givenPods.stream().anyMatch(Jobs::isTracked);
        return context -> new JobController(context, options).start(anyTracked);
    }

    private void start(boolean watchPods) {
        jobs.onChange((before, after) -> {
            if (before != null && after == null) {
                loop.dependentsOf(before).members().forEach(this::checkStray);
            }
        });
        loop.start();
        if (watchPods) {
            loop.watch();
        }
    }

    @Override
    public JobPods newDependents() {
        return new JobPods();
    }

    @Override
    public long batchPeriod() {
        return BATCH_PERIOD;
    }

    @Override
    public Backoff retries() {
        return AFTER_REFUSAL;
    }

    @Override
    public void watching(View<Pod> view) {
        view.onChange((before, after) -> {
            if (after != null) {
                checkStray(after);
            }
        });
    }

    @Override
    public void sync(Sync sync, JobPods pods) {
        String manager = sync.owner().spec().string("managedBy", OWN_NAME);
        if (!manager.equals(OWN_NAME)) {
            context.report(
                    MANAGED_BY.about(sync.owner().key(), "it is managed by " + manager + ", which is not simulated"));
        } else if (Jobs.end(sync.owner()) == null) {
            new JobSync(sync, pods).run();
        }
    }

    private void checkStray(Pod pod) {
        if (isStray(pod, jobs::get)) {
            strays.add(pod.key());
        }
    }

    private static boolean isStray(Pod pod, Function<Key<Unstructured>, @Nullable Unstructured> lookUp) {
        if (!Jobs.isTracked(pod)) {
            return false;
        }
        Owner owner = pod.meta().controller();
        Unstructured job = owner == null ? null : lookUp.apply(Kind.JOB.key(pod.namespace(), owner.name()));
        return owner == null || job == null || !job.uid().equals(owner.uid()) || Jobs.end(job) != null;
    }

    /** The view of Jobs may lag behind that of pods, so the Job is read from the API server. */
    private static void release(Key<Pod> key, ApiClient api) {
        api.call(server -> server.patch(key, pod -> isStray(pod, server::get) ? Jobs.untracked(pod) : pod));
    }
}
