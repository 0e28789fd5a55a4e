package io.towtank.plugins.autoscaler;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Beat;
import io.towtank.core.engine.Urgency;
import io.towtank.core.kubelet.Cloud;
import io.towtank.core.model.Times;
import io.towtank.core.scheduler.Sandbox;
import java.util.List;

/**
 * Holds what the parts of a running autoscaler share, and schedules the passes of its loop. The {@code sandbox} is the
 * copy of the cluster in which scheduling is simulated. A pass that would repeat the last one is skipped, so code that
 * compares a time with the clock must do so through {@link #hasReached}.
 */
final class AutoscalingContext {
    /** The time that a pass is taken to last, in which further reasons for the next one add up. */
    private static final long PASS_LENGTH = 250 * Times.MILLISECOND;

    final ActorContext actor;
    final Options options;
    final Cloud cloud;
    final Sandbox sandbox;
    final AutoscalerEvents events;
    final ClusterSnapshot snapshot;
    final NodeDevices devices;
    final UnschedulablePods unschedulable;
    final ClusterStateRegistry clusterState;
    final NodeTemplateProvider templates;
    final List<Expander> expanders;
    final RemainingPdbTracker budgets;
    final DrainRules drainRules;
    private final Beat scans;
    /** Counts the calls of {@link #clusterChanged}. While it stays the same, a simulation gives the same result. */
    private long changeCount;

    AutoscalingContext(ActorContext actor, Options options, List<ExpanderFactory> expanderFactories, Runnable pass) {
        this.actor = actor;
        this.options = options;
        scans = new Beat(actor, actor.now() + options.scanInterval, options.scanInterval, pass);
        cloud = actor.service(Cloud.class);
        sandbox = Sandbox.open(actor);
        events = new AutoscalerEvents(actor, options);
        devices = new NodeDevices(this);
        snapshot = new ClusterSnapshot(this);
        unschedulable = new UnschedulablePods(this);
        clusterState = new ClusterStateRegistry(this);
        templates = new NodeTemplateProvider(this);
        expanders =
                expanderFactories.stream().map(factory -> factory.create(actor)).toList();
        budgets = new RemainingPdbTracker(this);
        drainRules = new DrainRules(this);
    }

    long now() {
        return actor.now();
    }

    /** Schedules a pass because something that it reads has changed. */
    void clusterChanged() {
        changeCount++;
        scans.wake();
    }

    /** With {@code frequent-loops-enabled}, starts the next pass without waiting for the scan interval. */
    void hurry() {
        if (options.frequentLoops) {
            scans.restartAt(now() + PASS_LENGTH);
        }
    }

    long changeCount() {
        return changeCount;
    }

    void schedulePass(long time, Urgency urgency) {
        scans.wakeAt(time, urgency);
    }

    /** Whether the clock has reached the time. If not, a pass is scheduled for then. */
    boolean hasReached(long time) {
        if (time > now()) {
            scans.wakeAt(time, Urgency.WORK);
        }
        return time <= now();
    }
}
