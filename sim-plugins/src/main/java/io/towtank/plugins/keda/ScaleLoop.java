package io.towtank.plugins.keda;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Beat;
import io.towtank.core.actor.EventRecorder;
import io.towtank.core.engine.Urgency;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Times;
import io.towtank.core.signal.Reading;
import io.towtank.core.signal.Series;
import io.towtank.core.signal.Signals;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * Polls the triggers of one ScaledObject, and scales its target to and from zero; its autoscaler does the rest. A poll
 * that would repeat the last one is skipped.
 */
final class ScaleLoop {
    private static final String ACTIVE = "Active";
    private static final String NOT_ACTIVE = "Scaling is not performed because triggers are not active";

    private final ScaledObject scaled;
    private final ActorContext context;
    private final EventRecorder events;
    private final Signals signals;
    private final Target target;
    private final Beat polls;
    private long lastActive;
    /** Whether the skipped polls would each have moved {@code lastActive} on. */
    private boolean staysActive;

    private String reason = "";

    ScaleLoop(ActorContext context, EventRecorder events, ScaledObject scaled, Target target, long lastActive) {
        this.context = context;
        this.events = events;
        this.signals = context.service(Signals.class);
        this.scaled = scaled;
        this.target = target;
        this.lastActive = lastActive;
        this.polls = new Beat(context, context.now(), scaled.pollingInterval, this::poll);
    }

    void wake() {
        polls.wake();
    }

    /** Returns when a trigger was last active, for the loop that takes over. */
    long stop() {
        polls.cancel();
        return staysActive ? polls.beatFrom(context.now()) - scaled.pollingInterval : lastActive;
    }

    private void poll() {
        lastActive = staysActive ? context.now() - scaled.pollingInterval : lastActive;
        staysActive = false;
        Integer replicas = target.replicas();
        if (replicas == null) {
            return;
        }
        List<Reading> readings = new ArrayList<>();
        List<String> active = new ArrayList<>();
        boolean failed = false;
        for (Trigger trigger : scaled.triggers) {
            Series series = trigger.series();
            failed |= series == null && !trigger.isResource();
            if (series != null) {
                Reading reading = signals.read(series);
                readings.add(reading);
                polls.wakeAt(reading.steadyUntil(), Urgency.WORK);
                if (reading.millis() > trigger.activationMillis()) {
                    active.add(trigger.metricName());
                }
            }
        }
        if (!active.isEmpty() || scaled.hasOnlyResourceTriggers() || scaled.forcesActivation()) {
            whileActive(replicas, readings, active);
        } else if (!failed) {
            whileInactive(replicas, readings);
        }
    }

    private void whileActive(int replicas, List<Reading> readings, List<String> active) {
        if (replicas > 0 && (scaled.idleReplicas == null || replicas >= scaled.minReplicas)) {
            lastActive = context.now();
            staysActive = true;
        } else if (!scaled.pausesScaleOut()) {
            lastActive = context.now();
            int wanted = Math.max(1, scaled.minReplicas);
            String cause = scaled.forcesActivation()
                    ? "caused by forced activation annotation"
                    : "triggered by " + String.join(";", active);
            scale(
                    wanted,
                    readings,
                    "KEDAScaleTargetActivated",
                    "Scaled " + target + " from " + replicas + " to " + wanted + ", " + cause);
        }
        setActive(true, "ScalerActive", "Scaling is performed because triggers are active");
    }

    private void whileInactive(int replicas, List<Reading> readings) {
        int resting = Objects.requireNonNullElse(scaled.idleReplicas, scaled.minReplicas);
        boolean deactivates =
                replicas > resting && (scaled.idleReplicas != null || resting == 0) && !scaled.pausesScaleIn();
        long cooled = lastActive == Times.NEVER
                ? scaled.object.meta().creationTime() + scaled.initialCooldown
                : lastActive + scaled.cooldown;
        if (deactivates && context.now() < cooled) {
            polls.wakeAt(cooled, Urgency.WORK);
            setActive(false, "ScalerCooldown", "Scaler cooling down because triggers are not active");
            return;
        }
        if (deactivates) {
            scale(
                    resting,
                    readings,
                    "KEDAScaleTargetDeactivated",
                    "Deactivated " + target + " from " + replicas + " to " + resting);
        } else if (scaled.idleReplicas == null && replicas < resting) {
            context.note(scaled.object.key(), () -> "its target has fewer replicas than minReplicaCount");
            target.scaleTo(resting, context.api());
        }
        setActive(false, "ScalerNotActive", NOT_ACTIVE);
    }

    private void scale(int replicas, List<Reading> readings, String why, String message) {
        Key<?> key = scaled.object.key();
        if (!readings.isEmpty()) {
            context.setCause(0);
            context.note(
                    key,
                    () -> readings.stream().map(Reading::toString).collect(Collectors.joining("; "))
                            + ", so KEDA scales to " + replicas);
        }
        target.scaleTo(replicas, context.api()).then(reply -> {
            if (reply.isOk()) {
                events.normal(key, why, () -> message);
            } else {
                polls.wakeAt(context.now(), Urgency.RETRY);
            }
        });
    }

    /** KEDA writes {@code lastActiveTime} in each poll. Here it is written when the condition changes. */
    private void setActive(boolean status, String why, String message) {
        if (!why.equals(reason)) {
            reason = why;
            Condition condition = Condition.of(ACTIVE, status, why, message, Times.NEVER);
            Fields time = Fields.builder().putTime("lastActiveTime", lastActive).build();
            context.api()
                    .patch(
                            scaled.object,
                            object -> object.withStatus(object.conditions()
                                    .with(condition)
                                    .into(object.status().with("lastActiveTime", time.get("lastActiveTime")))));
        }
    }
}
