package io.towtank.plugins.keda;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.EventRecorder;
import io.towtank.core.actor.WorkQueue;
import io.towtank.core.api.ApiClient;
import io.towtank.core.api.View;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.gaps.AddOns;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Scalable;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.core.signal.Signals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reconciles ScaledObjects: serves their triggers as metrics, and keeps each one's autoscaler and scale loop. */
final class KedaOperator {
    private static final String FINALIZER = "finalizer.keda.sh";
    private static final String ORIGINAL_REPLICAS = "originalReplicaCount";

    private final ActorContext context;
    private final EventRecorder events;
    private final Signals signals;
    private final Autoscalers autoscalers;
    private final WorkQueue<Key<Unstructured>> queue;
    private final Map<Key<Unstructured>, Tracked> tracked = new LinkedHashMap<>();
    private final Map<Key<Unstructured>, Set<Key<Unstructured>>> byTarget = new HashMap<>();
    private final Set<Kind<?>> watched = new HashSet<>();

    /** One ScaledObject as it was last read: either {@code scaled} or {@code problem} is set. */
    private static final class Tracked {
        final Unstructured object;
        final Key<Unstructured> target;
        final List<String> served = new ArrayList<>();

        @Nullable
        ScaledObject scaled;

        String problem = "";

        @Nullable
        ScaleLoop loop;

        long lastActive = Times.NEVER;

        Tracked(Unstructured object) {
            this.object = object;
            this.target = ScaledObject.keyOfTarget(object.namespace(), ScaledObject.targetOf(object));
        }
    }

    KedaOperator(ActorContext context) {
        this.context = context;
        this.events = context.events("keda-operator");
        this.signals = context.service(Signals.class);
        this.autoscalers = new Autoscalers(context);
        this.queue = new WorkQueue<>(context, context.api(), this::reconcile);
        autoscalers.onEdit(queue::add);
        signals.onChange(
                context,
                () -> tracked.values().stream()
                        .map(entry -> entry.loop)
                        .filter(Objects::nonNull)
                        .forEach(ScaleLoop::wake));
        context.onStop(() -> tracked.values().forEach(this::withdrawMetrics));
    }

    /** Reads the object at once, so that its metrics and gaps are there before any autoscaler's pass. */
    void changed(@Nullable Unstructured before, @Nullable Unstructured after) {
        if (before != null && after != null && !asksForOther(before, after)) {
            return;
        }
        long lastActive = before == null ? Times.NEVER : forget(before.key());
        if (after != null) {
            Tracked entry = new Tracked(after);
            tracked.put(after.key(), entry);
            byTarget.computeIfAbsent(entry.target, unseen -> new LinkedHashSet<>())
                    .add(after.key());
            try {
                entry.lastActive = Math.max(lastActive, after.status().time("lastActiveTime"));
                read(entry);
            } catch (BadInputException invalid) {
                entry.problem = String.valueOf(invalid.getMessage());
                report(entry, "it is invalid, so it scales nothing: " + entry.problem);
            }
            queue.add(after.key());
        }
    }

    private static boolean asksForOther(Unstructured before, Unstructured after) {
        return !Objects.equals(before.body().get("spec"), after.body().get("spec"))
                || !before.meta().annotations().equals(after.meta().annotations())
                || !before.uid().equals(after.uid())
                || after.isTerminating();
    }

    /** Returns when a trigger was last active. */
    private long forget(Key<Unstructured> key) {
        Tracked entry = Objects.requireNonNull(tracked.remove(key));
        byTarget.computeIfPresent(entry.target, (target, aimed) -> aimed.remove(key) && aimed.isEmpty() ? null : aimed);
        withdrawMetrics(entry);
        return entry.loop == null ? entry.lastActive : entry.loop.stop();
    }

    /** The autoscaler may outlive its ScaledObject for a moment, and then finds its metrics without a value. */
    private void withdrawMetrics(Tracked entry) {
        ScaledObject scaled = entry.scaled;
        if (scaled != null) {
            entry.served.forEach(name -> signals.serve(scaled.hpaKey(), name, null));
        }
    }

    private void read(Tracked entry) {
        ScaledObject scaled = new ScaledObject(entry.object, signals);
        autoscalers.validate(scaled);
        entry.scaled = scaled;
        boolean acts = !scaled.isPaused() && !entry.object.isTerminating();
        for (Trigger trigger : scaled.triggers) {
            if (!trigger.isResource()) {
                for (String name : autoscalers.metricNames(scaled, trigger)) {
                    entry.served.add(name);
                    signals.serve(scaled.hpaKey(), name, acts ? trigger.series() : null);
                }
            }
        }
        String gaps = scaled.triggers.stream()
                .map(Trigger::gap)
                .filter(gap -> !gap.isEmpty())
                .distinct()
                .collect(Collectors.joining("; "));
        if (acts && !gaps.isEmpty()) {
            report(entry, gaps);
        }
        // What is there at time 0 has been admitted.
        if (acts && context.now() > context.startTime()) {
            webhookObjection(entry, scaled)
                    .ifPresent(why -> report(entry, "KEDA's webhook is not simulated, and would refuse it: " + why));
        }
    }

    private Optional<String> webhookObjection(Tracked entry, ScaledObject scaled) {
        if (scaled.hasOnlyResourceTriggers() && scaled.minReplicas == 0) {
            return Optional.of("it has only cpu and memory triggers, and a minimum of 0");
        }
        if (byTarget.getOrDefault(entry.target, Set.of()).size() > 1) {
            return Optional.of("another ScaledObject has the same target");
        }
        return autoscalers
                .rivalOf(scaled, entry.target)
                .map(hpa -> "the HorizontalPodAutoscaler " + hpa.name() + " has the same target");
    }

    private void report(Tracked entry, String text) {
        context.report(AddOns.KEDA.about(entry.object.key(), text).affecting(List.of(entry.target)));
    }

    private void reconcile(Key<Unstructured> key, ApiClient api) {
        Tracked entry = tracked.get(key);
        if (entry == null) {
            return;
        }
        ScaledObject scaled = entry.scaled;
        Target target = target(entry);
        Integer replicas = target == null ? null : target.replicas();
        if (entry.object.isTerminating()) {
            if (scaled != null
                    && scaled.restoresReplicas
                    && target != null
                    && entry.object.status().has(ORIGINAL_REPLICAS)) {
                target.scaleTo(entry.object.status().integer(ORIGINAL_REPLICAS, 0), api);
            }
            api.patch(entry.object, object -> object.withMeta(object.meta().withoutFinalizer(FINALIZER)));
        } else if (scaled == null) {
            fail(entry, entry.problem, api);
        } else if (target == null) {
            report(entry, "its target is of the kind " + entry.target.kind().name() + ", which cannot be scaled here");
        } else if (replicas == null) {
            fail(entry, "Target resource doesn't exist", api);
        } else {
            if (scaled.isPaused()) {
                pause(scaled, target, replicas, api);
            } else {
                run(entry, scaled, target, api);
            }
            api.patch(entry.object, object -> ready(object, scaled, replicas));
        }
    }

    private void run(Tracked entry, ScaledObject scaled, Target target, ApiClient api) {
        autoscalers.ensure(scaled, api);
        if (entry.loop == null) {
            entry.loop = new ScaleLoop(context, events, scaled, target, entry.lastActive);
        }
        entry.loop.wake();
    }

    private void pause(ScaledObject scaled, Target target, int replicas, ApiClient api) {
        autoscalers.delete(scaled, api);
        Integer count = scaled.pausedReplicas;
        if (count != null && count != replicas) {
            context.note(scaled.object.key(), () -> "it is paused at " + count + " replicas");
            target.scaleTo(count, api);
        }
    }

    private static Unstructured ready(Unstructured object, ScaledObject scaled, int replicas) {
        boolean paused = scaled.isPaused() || scaled.pausesScaleIn() || scaled.pausesScaleOut();
        Fields status = object.conditions()
                .with(Condition.of(
                        Condition.READY,
                        true,
                        "ScaledObjectReady",
                        "ScaledObject is defined correctly and is ready for scaling",
                        Times.NEVER))
                .with(Condition.of(
                        "Paused",
                        paused,
                        paused ? "ScaledObjectPaused" : "",
                        paused ? "ScaledObject is paused" : "",
                        Times.NEVER))
                .into(object.status()
                        .withDefault(ORIGINAL_REPLICAS, replicas)
                        .with("hpaName", scaled.hpaName)
                        .with("pausedReplicaCount", scaled.pausedReplicas));

        return object.withStatus(status)
                .withMeta(object.isTerminating() ? object.meta() : object.meta().withFinalizer(FINALIZER));
    }

    private void fail(Tracked entry, String problem, ApiClient api) {
        String reason = "ScaledObjectCheckFailed";
        events.warning(entry.object.key(), reason, () -> problem);
        Condition unready = Condition.of(Condition.READY, false, reason, problem, Times.NEVER);
        api.patch(
                entry.object,
                object -> object.withStatus(object.conditions().with(unready).into(object.status())));
    }

    /** Null if its kind has no {@code scale} subresource. */
    private @Nullable Target target(Tracked entry) {
        Kind<Unstructured> kind = entry.target.kind();
        Scalable scale = context.service(Kinds.class).scale(kind.apiVersion(), kind.name());
        if (scale == null) {
            return null;
        }
        View<Unstructured> view = context.view(scale.kind());
        if (watched.add(kind)) {
            view.onChange((before, after) -> {
                if (after != null) {
                    targetChanged(
                            after.key(),
                            before == null,
                            before == null || scale.replicas(before) != scale.replicas(after));
                }
            });
        }
        return new Target(scale, view, scale.kind().key(entry.target.namespace(), entry.target.name()));
    }

    private void targetChanged(Key<Unstructured> target, boolean created, boolean resized) {
        for (Key<Unstructured> key : byTarget.getOrDefault(target, Set.of())) {
            ScaleLoop loop = Objects.requireNonNull(tracked.get(key)).loop;
            if (loop != null && resized) {
                loop.wake();
            } else if (created) {
                queue.add(key);
            }
        }
    }
}
