package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.engine.Timer;
import io.towtank.core.model.ContainerStatus;
import io.towtank.core.model.Times;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decides whether one container has started and is ready, and has it killed when a probe fails for too long. */
final class Prober implements Runnable {
    private static final ProbeWorker[] NONE = {};

    private final ContainerRun container;
    private final ProbeWorker[] workers;
    private final Responsiveness process = new Responsiveness();
    private @Nullable Timer timer;
    private boolean running;
    private boolean started;
    private boolean ready;
    /** It is being stopped, so only its readiness probe goes on. */
    private boolean stopping;
    /** It was given as unready, and nothing says when that ends. */
    private boolean givenUnready;

    Prober(ContainerRun container, long now) {
        this.container = container;
        List<Probe> probes = container.plan.probes().all();
        this.workers = probes.isEmpty() ? NONE : new ProbeWorker[probes.size()];
        for (int i = 0; i < workers.length; i++) {
            workers[i] = new ProbeWorker(probes.get(i));
        }
        beatFrom(now);
    }

    void beatFrom(long time) {
        for (ProbeWorker worker : workers) {
            worker.beatFrom(time);
        }
    }

    boolean isStarted() {
        return started;
    }

    boolean isReady() {
        return ready;
    }

    /** The container's process began at that time, which is earlier than now if it had a {@code postStart} hook. */
    void containerStarted(long since) {
        begin(since, Times.truncate(since));
        process.warmUp(since, container.plan.readyAfter(), context().random());
        sync();
    }

    /** Takes over a container that ran before the simulation. One that is Ready has warmed up. */
    void adopt(ContainerStatus given, long startedAt) {
        long now = context().now();
        begin(now, startedAt);
        boolean wasReady = given.ready() && !ContainerSettings.FOREVER.equals(container.plan.readyAfter());
        process.warmUp(
                now, wasReady ? null : container.plan.readyAfter(), context().random());
        started |= given.other().bool("started", true);
        givenUnready = started && !wasReady && container.plan.readyAfter() == null;
        for (ProbeWorker worker : workers) {
            worker.passing = worker.isReadiness() ? wasReady : worker.passing || started;
        }
        update();
    }

    private void begin(long since, long startedAt) {
        running = true;
        stopping = false;
        givenUnready = false;
        started = !container.plan.probes().has(Probe.Type.STARTUP);
        process.planOutage(since, container.plan.probes(), context().random());
        for (ProbeWorker worker : workers) {
            worker.containerStarted(startedAt, context().now());
        }
    }

    /** Follows a change of the behaviours. Times that have changed count from now. */
    void follow(ContainerPlan old) {
        ContainerPlan plan = container.plan;
        if (!Objects.equals(old.readyAfter(), plan.readyAfter())) {
            givenUnready = false;
            process.warmUp(context().now(), plan.readyAfter(), context().random());
        }
        if (!Objects.equals(old.probes().unhealthyAfter(), plan.probes().unhealthyAfter())
                || !Objects.equals(old.probes().unhealthyFor(), plan.probes().unhealthyFor())) {
            process.planOutage(context().now(), plan.probes(), context().random());
        }
        update();
    }

    /** See {@link ContainerRun#setUnresponsive}. */
    void setHindrance(@Nullable String why) {
        process.setHindrance(why);
        arm();
    }

    void containerStopping() {
        stopping = true;
        arm();
    }

    void containerExited() {
        running = false;
        started = false;
        ready = false;
        for (ProbeWorker worker : workers) {
            worker.forgetsAt = Times.FOREVER;
        }
        arm();
    }

    /** The probes of a new kubelet begin at a random phase, and know nothing of earlier results. */
    void kubeletRestarted() {
        for (ProbeWorker worker : workers) {
            long first = context().now() + context().random().nextLong(worker.probe.period());
            worker.beatFrom(first);
            worker.resetCount();
            worker.forgetsAt = running && worker.probe.type() != Probe.Type.LIVENESS ? first : Times.FOREVER;
        }
        arm();
    }

    /** Each sync of the pod probes an unready container for readiness, and begins that beat anew. */
    void sync() {
        long now = context().now();
        for (ProbeWorker worker : workers) {
            if (worker.isReadiness() && !worker.passing && isActive(worker)) {
                worker.beatFrom(now);
                if (worker.mayRunAt(now)) {
                    probe(worker);
                }
            }
        }
        update();
    }

    @Override
    public void run() {
        timer = null;
        long now = context().now();
        boolean wasStarted = started;
        boolean wasReady = ready;
        boolean wasStopping = stopping;
        for (ProbeWorker worker : workers) {
            if (worker.forgetsAt <= now) {
                forget(worker);
            } else if (isActive(worker) && worker.nextBeat(now, processFor(worker)) == now) {
                probe(worker);
            }
        }
        update();
        if (started != wasStarted || ready != wasReady || stopping != wasStopping) {
            container.worker.containerChanged();
        }
    }

    /** The sync that follows runs a readiness probe again at once; a startup probe waits for its next beat. */
    private void forget(ProbeWorker worker) {
        worker.forgetsAt = Times.FOREVER;
        if (!stopping) {
            worker.passing = false;
            started &= worker.isReadiness();
            ready = false;
            worker.skipUntil(worker.isReadiness() ? context().now() : context().now() + 1);
            container.note(
                    () -> "is unready until the restarted kubelet's " + worker.probe.type().word + " probe passes");
            container.worker.report();
        }
    }

    private void probe(ProbeWorker worker) {
        long now = context().now();
        Probe probe = worker.probe;
        String port = probe.unknownPort();
        if (port != null) {
            worker.discard(now);
            container.note(
                    () -> "has no port named " + port + ", so its " + probe.type().word + " probe is never made");
            container.worker.warning(
                    "Unhealthy",
                    () -> probe.type().title
                            + " probe errored and resulted in unknown state: strconv.Atoi: parsing \"" + port
                            + "\": invalid syntax");
            return;
        }
        boolean wasPassing = worker.passing;
        boolean isFirstFailure = !worker.hasFailedBefore();
        // A process that has warmed up hangs, where one that has not refuses at once. The default timeout is too short
        // to matter.
        boolean waits = probe.timeout() > Times.SECOND && process.warmAt() < now;
        boolean passed = processFor(worker).answersAt(worker.seenAt(now))
                || (waits && process.nextAnswer(now) < now + probe.timeout());
        boolean decided = worker.count(passed, now);
        if (waits && !passed && probe.timeout() > probe.period()) {
            worker.beatFrom(now + probe.timeout());
        }
        if (passed) {
            if (decided && probe.type() == Probe.Type.STARTUP) {
                started = true;
                skipOtherBeats(now);
            }
            return;
        }
        String why = process.explain(worker.seenAt(now));
        container.worker.warning("Unhealthy", () -> probe.type().title + " probe failed: " + why);
        if (decided && (wasPassing || !worker.isReadiness())) {
            int times = probe.failureThreshold();
            container.note(() -> "failed its " + probe.type().word + " probe"
                    + (times == 1 ? "" : " " + times + " times in a row") + ": " + why);
            if (!worker.isReadiness()) {
                stopping = true;
                Termination.forProbe(container, probe);
            }
        } else if (isFirstFailure && !wasPassing) {
            container.note(() -> "does not pass its " + probe.type().word + " probe: " + why);
        }
    }

    /** The liveness beat of this instant still finds the container not started. */
    private void skipOtherBeats(long now) {
        for (ProbeWorker worker : workers) {
            if (!worker.isReadiness()) {
                worker.skipUntil(now + 1);
            }
        }
    }

    private Responsiveness processFor(ProbeWorker worker) {
        return container.plan.probes().readinessOnly() && !worker.isReadiness() ? new Responsiveness() : process;
    }

    private boolean isActive(ProbeWorker worker) {
        return running
                && switch (worker.probe.type()) {
                    case STARTUP -> !started && !stopping;
                    case LIVENESS -> started && !stopping;
                    case READINESS -> started && !givenUnready;
                };
    }

    /** Without a readiness probe, it is ready when it has started and warmed up. */
    private void update() {
        boolean passes = process.warmAt() <= context().now() && (ready || !stopping);
        for (ProbeWorker worker : workers) {
            passes = worker.isReadiness() ? worker.passing : passes;
        }
        ready = running && started && passes && !givenUnready;
        arm();
    }

    private void arm() {
        long now = context().now();
        boolean warming = running && !stopping && process.warmAt() > now;
        long next = warming && !container.plan.probes().has(Probe.Type.READINESS) ? process.warmAt() : Times.FOREVER;
        for (ProbeWorker worker : workers) {
            if (worker.forgetsAt != Times.FOREVER) {
                next = Math.min(next, worker.forgetsAt);
            } else if (isActive(worker)) {
                next = Math.min(next, worker.nextBeat(now, processFor(worker)));
            }
        }
        if (timer == null || timer.time() != next) {
            if (timer != null) {
                timer.cancel();
            }
            timer = next == Times.FOREVER ? null : context().at(next, this);
        }
    }

    private ActorContext context() {
        return container.context();
    }
}
