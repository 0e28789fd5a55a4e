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

/** Decides when passes run. Those that could only come to the same end as the last one are slept through. */
final class RunningDescheduler {
    private final ActorContext context;
    private final Policy policy;
    private final DeschedulerSettings settings;
    private final Findings findings;
    private final LoopDetector loops;

    RunningDescheduler(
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
            new Recurring(every(start, settings.interval().get().toNanos())).wake();
        } else if (settings.schedule().isPresent()) {
            CronSchedule schedule = CronSchedule.parse(settings.schedule().get());
            new Recurring(
                            schedule instanceof CronSchedule.Every fixed
                                    ? every(start + fixed.delay(), fixed.delay())
                                    : time -> schedule.next(Math.max(start, time - 1)))
                    .wake();
        } else {
            // A Job's watches end with its pass.
            ActorHandle[] job = new ActorHandle[1];
            job[0] = context.spawn(context.name(), own -> own.after(0, () -> runOnce(own, () -> job[0].stop())));
        }
    }

    private static LongUnaryOperator every(long first, long period) {
        return time -> first - Math.floorDiv(first - Math.max(first, time), period) * period;
    }

    private void runOnce(ActorContext own, Runnable done) {
        Sight sight = new Sight(own, () -> {});
        if (sight.readyNodes(policy.nodeSelector()).size() < 2) {
            if (!policy.nodeSelector().isNothing()) {
                own.mistake(
                        "idle-descheduler",
                        "the descheduler's only pass did nothing, as it needs two Ready nodes that match its policy");
            }
        } else if (sight.list(Kind.POD).stream().noneMatch(Pod::isBound)) {
            own.mistake(
                    "idle-descheduler",
                    "the descheduler's only pass ran before any pod was on a node; give it an interval or a schedule");
        }
        new PassRunner(own, policy, sight, evictor(own, sight, own.now()), done).start();
    }

    private Evictor evictor(ActorContext own, Sight sight, long nextPass) {
        if (settings.isDryRun()) {
            return new Evictor(own, policy, sight, null, request -> findings.addDryRun(request, own));
        }
        // Where calls take no time, neither does the wait for a turn to call.
        boolean instant = own.timing().rangeOf(Latencies.API_CALL).max() == 0;
        ApiClient api = instant ? own.api() : own.connect(settings.callsPerSecond(), settings.burst());
        return new Evictor(own, policy, sight, api, loops.pass(own, sight, nextPass - own.now()));
    }

    /** Passes on a timetable, which gives the first pass at or after a time, or {@link Times#NEVER}. */
    private final class Recurring {
        private final LongUnaryOperator timetable;
        private final Alarm alarm = new Alarm(context, this::ring);
        private @Nullable Sight sight;
        private long earliest;
        private boolean woken;
        private boolean running;
        private boolean overdue;

        Recurring(LongUnaryOperator timetable) {
            this.timetable = timetable;
        }

        void wake() {
            if (!woken) {
                woken = true;
                wakeAt(context.now(), Urgency.WORK);
            }
        }

        private void wakeAt(long deadline, Urgency urgency) {
            long due = timetable.applyAsLong(Math.max(earliest, Math.max(deadline, context.now())));
            if (due != Times.NEVER) {
                alarm.ringBy(due, urgency);
            }
        }

        /** Passes never overlap: one that is due during another follows it at once. */
        private void ring() {
            earliest = context.now() + 1;
            overdue = running;
            if (running) {
                return;
            }
            if (sight == null) {
                sight = new Sight(context, this::wake);
            }
            Sight seen = sight;
            running = true;
            woken = false;
            Evictor evictor = evictor(context, seen, Math.max(context.now(), timetable.applyAsLong(earliest)));
            new PassRunner(context, policy, seen, evictor, () -> finished(seen, evictor)).start();
        }

        private void finished(Sight seen, Evictor evictor) {
            running = false;
            if (overdue) {
                ring();
            } else if (seen.deadline() != Long.MAX_VALUE && !seen.readTheClock() && !evictor.emittedEvents()) {
                wakeAt(seen.deadline(), Urgency.WORK);
            } else if (seen.readTheClock() || evictor.emittedEvents()) {
                wakeAt(context.now(), seen.deadline() == Long.MAX_VALUE ? Urgency.IDLE : Urgency.WORK);
            }
        }
    }
}
