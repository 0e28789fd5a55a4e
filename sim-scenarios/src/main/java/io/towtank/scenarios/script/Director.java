package io.towtank.scenarios.script;

import io.towtank.core.Simulation;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.ActorHandle;
import io.towtank.core.api.ApiException;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.engine.Timer;
import io.towtank.core.journal.Note;
import io.towtank.core.kubelet.Behaviour;
import io.towtank.core.kubelet.Machines;
import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Durations;
import io.towtank.scenarios.checks.Feed;
import io.towtank.scenarios.steps.Stage;
import io.towtank.scenarios.steps.Step;
import io.towtank.scenarios.targets.Roster;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives one run its steps at their moments, and asks its checks. */
public final class Director {
    private static final Gap CUT_SHORT = new Gap(
            "cut-short",
            "A run without a `duration` is stopped while an outage, or a pod's long wait, has yet to reach the `max` of a `downtime` or `pending` check.");

    private static final Duration STRIDE = Duration.ofSeconds(10);

    private final Script script;
    private final Simulation simulation;
    private final Roster roster;
    private final Feed feed;
    private final List<Monitor> monitors = new ArrayList<>();
    private final List<Monitor> judged = new ArrayList<>();
    private final List<Note> notes = new ArrayList<>();
    private final List<Runnable> atEnd = new ArrayList<>();
    private final List<Timer> timedCues = new ArrayList<>();
    private final List<ActorHandle> feeders;
    private final Deque<Runnable> atRest = new ArrayDeque<>();
    private Runnable beforeRestStep = () -> {};
    private boolean awaitsRest;
    private long lastTimedStep;
    private long lastMoment;
    private boolean cutShort;
    private boolean ranToEnd;

    /** Checks the script against the cluster, and sets its timers. No time passes. */
    Director(Script script, Simulation simulation) {
        this.script = script;
        this.simulation = simulation;
        List<Step> steps =
                script.cues.stream().map(Cue::step).filter(Objects::nonNull).toList();
        List<Document> applied = new ArrayList<>();
        steps.forEach(step -> applied.addAll(step.creates()));
        this.roster = new Roster(simulation, applied, steps.stream().anyMatch(Step::replacesNodes));
        steps.forEach(step -> step.verify(roster));
        this.feed = new Feed(simulation);
        simulation.world().spawn("scenario", this::arm);
        this.feeders =
                script.arrivals.feed(simulation, script.timeZero, time -> lastMoment = Math.max(lastMoment, time));
        feed.start();
        checkClock();
        atEnd.add(0, this::checkClock);
    }

    private void checkClock() {
        script.traceStart().ifPresent(date -> TraceClock.reportMisaligned(simulation, date));
    }

    public Simulation simulation() {
        return simulation;
    }

    /** Tells the listener just before each step that waits for the cluster to be at rest. */
    public void beforeRestStep(Runnable listener) {
        beforeRestStep = listener;
    }

    /**
     * Runs for what is left of the duration, or else past the last step and arrival until the cluster has settled. With
     * steps that wait for rest, it goes on until the cluster is at rest after the last of them.
     */
    public void runToEnd() {
        ranToEnd = true;
        // Each arrival tells only of the next.
        do {
            long until = script.duration().orElse(lastMoment);
            simulation.runFor(
                    Duration.ofNanos(Math.max(0, until - simulation.elapsed().toNanos())));
        } while (script.duration().isEmpty()
                && lastMoment > simulation.elapsed().toNanos());
        while (awaitsRest && !cutShort) {
            simulation.runFor(STRIDE);
        }
        if (script.duration().isEmpty()
                && !(script.waitsForRest() ? simulation.isSettled() : simulation.runUntilSettled())) {
            judged.stream()
                    .filter(Monitor::isStillCounting)
                    .forEach(monitor -> simulation
                            .world()
                            .report(CUT_SHORT
                                    .everywhere(
                                            "the run stopped while something was down or Pending, before that could pass this limit; give a duration")
                                    .at(monitor.placed().position())));
        }
    }

    /** Drops the arrivals, timed steps and expectations that are still to come. */
    public void cutShort() {
        cutShort = true;
        feeders.forEach(ActorHandle::stop);
        timedCues.forEach(Timer::cancel);
    }

    /** Asks what is expected at the end, and warns of what never happened. */
    public void close() {
        if (cutShort) {
            return;
        }
        atEnd.forEach(Runnable::run);
        atEnd.clear();
        monitors.forEach(Monitor::warnOfDoubt);
        judged.forEach(Monitor::reportUnserved);
        Machines machines = simulation.service(Machines.class);
        for (Behaviour behaviour : machines.unusedBehaviours()) {
            String text = "the behaviour " + behaviour + " matched no container on any node in the whole run";
            simulation
                    .world()
                    .report(Diagnostic.mistake("matches-nothing", text)
                            .unless(() -> !machines.unusedBehaviours().contains(behaviour)));
        }
    }

    /** The expectations and then the invariants, in file order. */
    public List<Monitor> judged() {
        return judged;
    }

    /** What the steps have journalled. */
    public List<Note> notes() {
        return List.copyOf(notes);
    }

    private void arm(ActorContext context) {
        script.cues.forEach(cue -> arm(cue, context));
        if (script.waitsForRest()) {
            Rest rest = new Rest(simulation, context);
            awaitsRest = true;
            timedCues.add(at(lastTimedStep, context, () -> awaitRest(rest)));
        }
        for (PlacedCheck invariant : script.invariants) {
            Monitor monitor = monitor(invariant);
            judged.add(monitor);
            from(invariant, context, () -> monitor.await(false, monitor::decide));
        }
    }

    private void awaitRest(Rest rest) {
        if (atRest.isEmpty()) {
            rest.await(Rest.QUIET_AT_END, () -> awaitsRest = false);
            return;
        }
        rest.await(Rest.QUIET, () -> {
            if (!cutShort) {
                atRest.removeFirst().run();
                awaitRest(rest);
            }
        });
    }

    private void arm(Cue cue, ActorContext context) {
        Monitor expectation = cue.deed() instanceof Cue.Expect expect ? expectation(expect) : null;
        Runnable deed = expectation != null ? expectation::decide : () -> perform(cue, context);
        if (cue.moment() instanceof Cue.At at) {
            long time = at.time().draw(context.random());
            timedCues.add(at(time, context, deed));
            lastTimedStep = Math.max(lastTimedStep, time);
            atEnd.add(() -> {
                if (time > simulation.elapsed().toNanos()) {
                    warn(cue, "the run ended before this step, at " + Durations.format(time));
                }
            });
        } else if (cue.moment() instanceof Cue.When when) {
            armWhen(when.placed(), context, deed, () -> neverCame(cue, when.placed(), expectation));
        } else if (cue.moment() instanceof Cue.AtRest) {
            atRest.addLast(() -> {
                beforeRestStep.run();
                judged.forEach(Monitor::startMeasuring);
                deed.run();
            });
        } else {
            atEnd.add(deed);
        }
    }

    /** An action under a {@code when} means "if", and whoever stops a run early gives up the checks that are to come. */
    private void neverCame(Cue cue, PlacedCheck when, @Nullable Monitor expectation) {
        boolean isOver =
                ranToEnd || simulation.elapsed().toNanos() >= script.duration().orElse(Long.MAX_VALUE);
        if (expectation != null && isOver) {
            expectation.reportNeverAsked(when);
        } else {
            warn(
                    cue,
                    "this step's when never came: it waited for " + when.check().expected());
        }
    }

    private void armWhen(PlacedCheck placed, ActorContext context, Runnable deed, Runnable neverCame) {
        Monitor monitor = monitor(placed);
        atEnd.add(neverCame);
        // The journal's listeners must not write to the API, so the step acts through a timer.
        from(
                placed,
                context,
                () -> monitor.await(true, () -> {
                    long cause = monitor.lastChange();
                    context.after(0, () -> {
                        atEnd.remove(neverCame);
                        context.setCause(cause);
                        deed.run();
                    });
                }));
    }

    private Monitor expectation(Cue.Expect expect) {
        Monitor monitor = monitor(expect.placed());
        judged.add(monitor);
        return monitor;
    }

    private void perform(Cue cue, ActorContext context) {
        Cue.Act act = (Cue.Act) cue.deed();
        Input input = cue.input().get(act.name());
        Stage stage = new Stage(roster, context, act.name(), input, notes::add, atEnd::add, atRest::addFirst);
        try {
            input.parsed(() -> {
                act.step().run(stage);
                return stage;
            });
        } catch (ApiException refusal) {
            throw input.error(refusal.getMessage());
        }
    }

    private Monitor monitor(PlacedCheck placed) {
        Monitor monitor = new Monitor(placed, roster, feed);
        monitors.add(monitor);
        return monitor;
    }

    private void from(PlacedCheck placed, ActorContext context, Runnable action) {
        if (placed.from() == 0) {
            action.run();
        } else {
            at(placed.from(), context, action);
        }
    }

    private Timer at(long time, ActorContext context, Runnable action) {
        lastMoment = Math.max(lastMoment, time);
        return context.at(context.startTime() + time, action);
    }

    private void warn(Cue cue, String text) {
        simulation
                .world()
                .report(Diagnostic.mistake("step-never-ran", text)
                        .at(cue.input().position()));
    }
}
