package io.towtank.plugins.controllers.job;

import io.towtank.core.api.Call;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Conditions;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.workload.Calls;
import io.towtank.plugins.controllers.workload.PodControl;
import io.towtank.plugins.controllers.workload.Sync;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One sync of an unfinished Job: it makes or deletes pods, counts those that have ended, and writes the status. */
final class JobSync {
    private static final String SUSPENDED = "Suspended";

    private final Sync sync;
    private final Unstructured job;
    private final JobPods pods;
    private final FinishedPods finishedPods;
    private final boolean suspended;
    private Fields status;
    private Conditions conditions;
    private int active;
    private int ready;
    private int terminating;

    JobSync(Sync sync, JobPods pods) {
        this.sync = sync;
        this.job = sync.owner();
        this.pods = pods;
        this.finishedPods = new FinishedPods(job, pods);
        this.suspended = job.spec().bool("suspend", false);
        this.status = job.status();
        this.conditions = job.conditions();
        this.active = pods.active.size();
        this.ready = pods.ready;
        this.terminating = pods.terminating;
    }

    void run() {
        if (!suspended && !status.has("startTime")) {
            status = status.with("startTime", Times.format(sync.now()));
        }
        // Upstream looks at the deadline before it resumes a Job, which so fails if its first deadline has passed.
        Condition outcome = FinishedCondition.of(job, pods, finishedPods, deadline(), sync.now());
        if (outcome != null) {
            conditions = conditions.with(outcome);
            finishedPods.settleAll(pods, outcome.type().equals(FinishedCondition.FAILURE));
            delete(new ArrayList<>(pods.active.values()), () -> record(outcome));
        } else if (job.isTerminating()) {
            finishedPods.settleAll(pods, false);
            record(null);
        } else {
            finishedPods.holdUnreplaced();
            noteSuspension();
            sync.againAt(deadline());
            managePods();
        }
    }

    private long deadline() {
        Long seconds = job.spec().number("activeDeadlineSeconds");
        return seconds == null || suspended
                ? Times.NEVER
                : Math.max(0, status.time("startTime")) + Times.seconds(seconds);
    }

    private void noteSuspension() {
        if (suspended != conditions.isTrue(SUSPENDED)) {
            status = suspended ? status : status.with("startTime", Times.format(sync.now()));
            String reason = suspended ? SUSPENDED : "Resumed";
            String message = suspended ? "Job suspended" : "Job resumed";
            conditions = conditions.with(
                    FinishedCondition.condition(SUSPENDED, suspended, "Job" + reason, message, sync.now()));
            sync.normal(reason, () -> message);
        }
    }

    private void managePods() {
        JobPodDiff diff = new JobPodDiff(sync, pods, finishedPods);
        List<Pod> excess = diff.excess();
        if (!excess.isEmpty()) {
            // Without the finalizer, they do not count as failures.
            Calls.all(excess, this::untrack, (count, refusal) -> delete(excess, () -> record(null)));
            return;
        }
        pods.untracked
                .values()
                .forEach(pod ->
                        sync.expect(sync.api().patch(pod, live -> live.isActive() ? Jobs.tracked(live) : live)));
        List<Pod> missing = diff.missing();
        if (missing.isEmpty() && diff.waits()) {
            // Upstream 1.34 reports no active pod during a back-off. With a Ready pod the server refuses that status,
            // so nothing is counted until the back-off ends.
            active = 0;
        }
        sync.attributeToLastTrigger();
        PodControl.create(sync, missing.size(), missing::get, (made, refusal) -> {
            active += made;
            record(null);
        });
    }

    private void delete(List<Pod> victims, Runnable next) {
        PodControl.delete(sync, victims, (gone, refusal) -> {
            active -= victims.size();
            terminating += victims.size();
            victims.forEach(pod -> ready -= pod.isReady() ? 1 : 0);
            next.run();
        });
    }

    private Call<?> untrack(Pod pod) {
        return sync.expect(sync.api().patch(pod, Jobs::untracked));
    }

    private void record(@Nullable Condition outcome) {
        Fields listed = conditions
                .into(finishedPods.listedIn(status))
                .withUnlessZero("active", active)
                .with("terminating", terminating)
                .with("ready", ready);
        if (finishedPods.settled.isEmpty() || listed.equals(job.status())) {
            count(listed, outcome);
        } else {
            sync.patchOwner(live -> live.withStatus(listed)).onSuccess(written -> count(listed, outcome));
        }
    }

    /** Takes the finalizers off the pods that the status lists, and then moves them into its numbers. */
    private void count(Fields listed, @Nullable Condition outcome) {
        pods.retries = finishedPods.retries;
        Calls.all(finishedPods.settled, this::untrack, (count, refusal) -> {
            if (refusal != null) {
                return;
            }
            Fields counted = finishedPods.countedIn(listed);
            if (outcome != null && terminating == 0) {
                finish(counted, outcome);
            } else if (!counted.equals(finishedPods.settled.isEmpty() ? job.status() : listed)) {
                sync.patchOwner(live -> live.withStatus(counted));
            }
        });
    }

    private void finish(Fields counted, Condition outcome) {
        boolean won = outcome.type().equals(FinishedCondition.SUCCESS);
        Condition end = FinishedCondition.condition(
                won ? Jobs.COMPLETE : Jobs.FAILED, true, outcome.reason(), outcome.message(), sync.now());
        Fields last = conditions.with(end).into(counted).with("completionTime", won ? Times.format(sync.now()) : null);
        sync.patchOwner(live -> live.withStatus(last)).onSuccess(ended -> {
            if (won) {
                sync.normal("Completed", () -> "Job completed");
            } else {
                sync.warning(outcome.reason(), outcome::message);
            }
        });
    }
}
