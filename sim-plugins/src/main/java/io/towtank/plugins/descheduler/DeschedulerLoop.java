package io.towtank.plugins.descheduler;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.ActorHandle;
import io.towtank.core.actor.Alarm;
import io.towtank.core.actor.Latencies;
import io.towtank.core.api.ApiClient;
import io.towtank.core.engine.Urgency;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.plugins.shared.CronSchedule;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Decides when passes run. A pass that would repeat the last one is skipped. */
final class DeschedulerLoop {
    private final ActorContext context;
    private final Policy policy;
    private final DeschedulerSettings settings;
    private final Findings findings;
    private final LoopDetector loops;

    DeschedulerLoop(
            ActorContext context, Policy policy, DeschedulerSettings settings, Findings findings, LoopDetector loops) {
        this.context = context;
        this.policy = policy;
        this.settings = settings;
        this.findings = findings;
        this.loops = loops;
    }

    void start() {
        long start = context.now();
        if (policy.profiles().isEmpty()) {
            return;
        }
        if (settings.interval().isPresent()) {
            new RecurringPasses(every(start, settings.interval().get().toNanos())).wake();
        } else if (settings.schedule().isPresent()) {
            CronSchedule schedule = CronSchedule.parse(settings.schedule().get());
            LongUnaryOperator nextPassFrom = schedule instanceof CronSchedule.Every fixed
                    ? every(start + fixed.delay(), fixed.delay())
                    : time -> schedule.next(Math.max(start, time - 1));
            new RecurringPasses(nextPassFrom).wake();
        } else {
            // The single pass runs as an actor of its own, so that its watches stop when it ends.
            ActorHandle[] job = new ActorHandle[1];
            job[0] = context.spawn(context.name(), actor -> actor.after(0, () -> runOnce(actor, () -> job[0].stop())));
        }
    }

    private static LongUnaryOperator every(long first, long period) {
        return time -> first - Math.floorDiv(first - Math.max(first, time), period) * period;
    }

    private void runOnce(ActorContext actor, Runnable done) {
        ClusterCache cluster = new ClusterCache(actor, () -> {});
        if (cluster.readyNodes(policy.nodeSelector()).size() < PassRunner.MIN_NODES) {
            if (!policy.nodeSelector().isNothing()) {
                actor.mistake(
                        "idle-descheduler",
                        "the descheduler's only pass did nothing, as it needs two Ready nodes that match its policy");
            }
        } else if (cluster.watch(Kind.POD).list().stream().noneMatch(Pod::isBound)) {
            actor.mistake(
                    "idle-descheduler",
                    "the descheduler's only pass ran before any pod was on a node; give it an interval or a schedule");
        }
        new PassRunner(actor, policy, cluster, evictor(actor, cluster, actor.now()), done).start();
    }

    private PodEvictor evictor(ActorContext actor, ClusterCache cluster, long nextPass) {
        if (settings.isDryRun()) {
            return new PodEvictor(actor, policy, cluster, null, request -> findings.addDryRun(request, actor));
        }
        // If API calls are configured to take no time, the client's rate limit is off too.
        boolean callsTakeNoTime = actor.timing().rangeOf(Latencies.API_CALL).max() == 0;
        ApiClient api = callsTakeNoTime ? actor.api() : actor.connect(settings.callsPerSecond(), settings.burst());
        return new PodEvictor(actor, policy, cluster, api, loops.beginPass(actor, cluster, nextPass - actor.now()));
    }

    /** Runs recurring passes. {@code nextPassFrom} gives the first pass at or after a time, or {@link Times#NEVER}. */
    private final class RecurringPasses {
        private final LongUnaryOperator nextPassFrom;
        private final Alarm alarm = new Alarm(context, this::runPass);
        private @Nullable ClusterCache cluster;
        private long notBefore;
        private boolean passRequested;
        private boolean running;
        private boolean overdue;

        RecurringPasses(LongUnaryOperator nextPassFrom) {
            this.nextPassFrom = nextPassFrom;
        }

        void wake() {
            if (!passRequested) {
                passRequested = true;
                wakeAt(context.now(), Urgency.WORK);
            }
        }

        private void wakeAt(long deadline, Urgency urgency) {
            long due = nextPassFrom.applyAsLong(Math.max(notBefore, Math.max(deadline, context.now())));
            if (due != Times.NEVER) {
                alarm.ringBy(due, urgency);
            }
        }

        /** Passes never overlap: one that is due during another follows it at once. */
        private void runPass() {
            notBefore = context.now() + 1;
            overdue = running;
            if (running) {
                return;
            }
            if (cluster == null) {
                cluster = new ClusterCache(context, this::wake);
            }
            ClusterCache current = cluster;
            running = true;
            passRequested = false;
            PodEvictor evictor =
                    evictor(context, current, Math.max(context.now(), nextPassFrom.applyAsLong(notBefore)));
            new PassRunner(context, policy, current, evictor, () -> finished(current, evictor)).start();
        }

        private void finished(ClusterCache current, PodEvictor evictor) {
            running = false;
            if (overdue) {
                runPass();
            } else if (current.clockWasRead || evictor.emittedEvents()) {
                // The next pass may differ or emit events even in an unchanged cluster, so it cannot be skipped.
                wakeAt(context.now(), current.earliestRecheck() == Long.MAX_VALUE ? Urgency.IDLE : Urgency.WORK);
            } else if (current.earliestRecheck() != Long.MAX_VALUE) {
                wakeAt(current.earliestRecheck(), Urgency.WORK);
            }
        }
    }
}
