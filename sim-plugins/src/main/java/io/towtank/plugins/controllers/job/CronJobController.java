package io.towtank.plugins.controllers.job;

import io.towtank.core.actor.Actor;
import io.towtank.core.engine.Urgency;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.workload.ControlLoop;
import io.towtank.plugins.controllers.workload.PodControl;
import io.towtank.plugins.controllers.workload.Sync;
import io.towtank.plugins.controllers.workload.SyncOptions;
import io.towtank.plugins.shared.CronSchedule;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Starts a CronJob's Jobs when they are due, and deletes the oldest of those that have finished. */
public final class CronJobController implements ControlLoop.Controller<Unstructured, CronRuns> {
    /** Upstream wakes a little after the due time, for the sake of clocks that are off. */
    private static final long MARGIN = 100 * Times.MILLISECOND;

    private CronJobController() {}

    public static Actor actor(SyncOptions options) {
        return context -> new ControlLoop<>(context, options, Kind.CRON_JOB, Kind.JOB, new CronJobController()).start();
    }

    /** Refuses what the real API server does; the simulated one cannot read a schedule. */
    public static void checkSchedule(Input cronJob) {
        Input schedule = cronJob.get("spec").get("schedule");
        Input zone = cronJob.get("spec").get("timeZone");
        String text = schedule.string("");
        // A CronJob that is older than this rule keeps its schedule.
        if (text.contains("TZ=") && !cronJob.get("metadata").has("uid")) {
            throw schedule.error("cannot use TZ or CRON_TZ in schedule, use timeZone field instead");
        }
        if (!text.isEmpty()) {
            schedule.parsed(() -> CronSchedule.parse(text));
            zone.parsed(() -> CronSchedule.parse(text, zone.string("")));
        }
    }

    @Override
    public CronRuns newDependents() {
        return new CronRuns();
    }

    @Override
    public void sync(Sync sync, CronRuns jobs) {
        Fields spec = sync.owner().spec();
        Fields status = CronHistory.review(sync, jobs.members());
        if (sync.owner().isTerminating() || spec.bool("suspend", false)) {
            sync.writeStatus(status);
            return;
        }
        long last = status.time("lastScheduleTime");
        long from = Math.max(last, last != Times.NEVER ? 0 : sync.owner().meta().creationTime());
        Long deadline = spec.number("startingDeadlineSeconds");
        from = deadline == null ? from : Math.max(from, sync.now() - Times.seconds(deadline));
        CronSchedule schedule = spec.decoded(
                CronSchedule.class,
                given -> CronSchedule.parse(given.string("schedule", ""), given.string("timeZone", "")));
        DueTimes due = jobs.dueTimes(schedule, from, sync.now());
        boolean isDue = due.latest() != Times.NEVER;
        boolean forbidden = isDue && "Forbid".equals(spec.get("concurrencyPolicy")) && status.has("active");
        // While an active Job forbids another, each scheduled time only repeats the event.
        sync.againAt(
                due.next() == Times.NEVER ? Times.NEVER : due.next() + MARGIN, forbidden ? Urgency.IDLE : Urgency.WORK);
        if (due.many()) {
            sync.warning(
                    "TooManyMissedTimes",
                    () -> "too many missed start times. Set or decrease .spec.startingDeadlineSeconds or check clock"
                            + " skew");
        }
        if (forbidden) {
            sync.normal(
                    "JobAlreadyActive",
                    () -> "Not starting job because prior execution is running and concurrency policy is Forbid");
        }
        if (isDue && !forbidden) {
            start(sync, jobs.members(), status, due.latest());
        } else {
            sync.writeStatus(status);
        }
    }

    private static void start(Sync sync, Collection<Unstructured> jobs, Fields status, long due) {
        Unstructured job = jobFor(sync.owner(), due);
        // Each run is a cause of its own, or the chain of causes would lead through all the runs before.
        sync.attributeToLastTrigger();
        sync.context().note(sync.owner().key(), () -> "its schedule is due at " + Times.format(due));
        List<Fields> active = new ArrayList<>(status.objects("active"));
        if ("Replace".equals(sync.owner().spec().get("concurrencyPolicy"))) {
            for (Unstructured running : jobs) {
                if (!running.key().equals(job.key())
                        && active.removeIf(each -> running.uid().equals(each.get("uid")))) {
                    CronHistory.delete(sync, running);
                }
            }
        }
        Fields started = status.with("lastScheduleTime", Times.format(due));
        if (jobs.stream().anyMatch(each -> each.key().equals(job.key()))) {
            sync.writeStatus(started.withUnlessZero("active", active));
            return;
        }
        sync.expect(sync.api().create(job)).then(reply -> {
            if (reply.isOk()) {
                sync.normal("SuccessfulCreate", () -> "Created job " + job.name());
                active.add(CronHistory.referenceTo(reply.value()));
            } else if (!PodControl.isNamespaceGoing(reply.refusal())) {
                sync.warning(
                        "FailedCreate",
                        () -> "Error creating job: " + reply.refusal().getMessage());
            }
            sync.writeStatus((reply.isOk() ? started : status).withUnlessZero("active", active));
        });
    }

    private static Unstructured jobFor(Unstructured cronJob, long due) {
        Fields template = cronJob.spec().object("jobTemplate");
        Meta given = template.object("metadata", Meta::of);
        Meta meta = Meta.named(cronJob.namespace(), cronJob.name() + "-" + due / Times.MINUTE)
                .withLabels(given.labels())
                .withAnnotations(given.annotations())
                .withAnnotation("batch.kubernetes.io/cronjob-scheduled-timestamp", Times.format(due))
                .withOwners(List.of(Owner.controller(cronJob)));
        return Unstructured.of(Kind.JOB, meta, Fields.of("spec", template.object("spec")));
    }
}
