package io.towtank.plugins.controllers.hpa;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Beat;
import io.towtank.core.actor.Release;
import io.towtank.core.api.ApiClient;
import io.towtank.core.api.ApiException;
import io.towtank.core.api.View;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.api.rules.ScaleTarget;
import io.towtank.core.engine.Urgency;
import io.towtank.core.metrics.Metrics;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Scalable;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.core.signal.Signals;
import io.towtank.plugins.controllers.shared.RateLimit;
import io.towtank.plugins.controllers.shared.SelectedPods;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reconciles each HorizontalPodAutoscaler periodically. Passes are skipped while its target, its pods and their usage
 * stay the same, until a past recommendation or scale event leaves its window.
 */
public final class HorizontalAutoscalerController {
    private final ActorContext context;
    private final HpaSettings settings;
    private final Release release;
    private final ApiClient api;
    private final Evaluation.Shared shared;
    private final SelectedPods selected;
    private final Map<Key<?>, Loop> loops = new LinkedHashMap<>();
    private final Map<Key<Unstructured>, List<Loop>> byTarget = new HashMap<>();
    private final Set<Kind<?>> watched = new HashSet<>();
    /** The loops whose next pass is not yet set for the next beat. */
    private final Set<Loop> asleep = new LinkedHashSet<>();

    private @Nullable Metrics metrics;

    private HorizontalAutoscalerController(ActorContext context, HpaSettings settings, ApiClient api) {
        this.context = context;
        this.settings = settings;
        this.api = api;
        this.release = context.service(Release.class);
        this.shared = new Evaluation.Shared(
                context,
                context.events("horizontal-pod-autoscaler"),
                new MetricSpecs(),
                release.has(Release.Feature.HPA_SCALE_TO_ZERO));
        this.selected = new SelectedPods(context);
    }

    public static Actor actor(HpaSettings settings, RateLimit limit) {
        return context -> new HorizontalAutoscalerController(context, settings, limit.connect(context)).start();
    }

    private void start() {
        context.view(Kind.HORIZONTAL_POD_AUTOSCALER).onChange(this::autoscalerChanged);
        context.view(Kind.CUSTOM_RESOURCE_DEFINITION).onChange((before, after) -> {
            loops.values().forEach(loop -> loop.known = null);
            wakeAll();
        });
        if (context.now() == context.startTime()) {
            loops.values().forEach(Loop::recallSelector);
        }
        selected.start();
    }

    private void autoscalerChanged(@Nullable Unstructured before, @Nullable Unstructured after) {
        if (after != null) {
            Loop loop = loops.computeIfAbsent(after.key(), key -> new Loop(after));
            loop.see(after);
            if (before == null || !before.spec().equals(after.spec())) {
                loop.spec = null;
                loop.readTargetAgain();
                if (before != null && release.has(Release.Feature.HPA_FIRST_PASS_AT_ONCE)) {
                    context.after(0, loop::runOutOfTurn);
                }
            }
        } else if (before != null) {
            Loop loop = loops.remove(before.key());
            if (loop != null) {
                loop.end();
            }
        }
    }

    private Metrics metrics() {
        if (metrics == null) {
            metrics = context.service(Metrics.class);
            metrics.onChange(context, this::wakeThoseMeasuring, this::wakeAll);
            context.service(Signals.class).onChange(context, this::wakeAll);
        }
        return metrics;
    }

    private void targetChanged(@Nullable Unstructured before, @Nullable Unstructured after) {
        Key<Unstructured> key = (after != null ? after : Objects.requireNonNull(before)).key();
        for (Loop loop : byTarget.getOrDefault(key, List.of())) {
            if (after == null || loop.known == null || !loop.known.holdsFor(after)) {
                loop.readTargetAgain();
            }
        }
    }

    private void wakeThoseMeasuring(Pod pod) {
        // The kubelet may know the pod by newer or older labels.
        Pod seen = context.view(Kind.POD).get(pod.key());
        for (Key<?> key : seen == null ? List.<Key<?>>of() : selected.selecting(seen)) {
            Loop loop = Objects.requireNonNull(loops.get(key));
            loop.pods.usageChanged(pod);
            loop.wake();
        }
    }

    private void wakeAll() {
        List.copyOf(asleep).forEach(Loop::wake);
    }

    private View<Unstructured> targets(Kind<Unstructured> kind) {
        View<Unstructured> view = context.view(kind);
        if (watched.add(kind)) {
            view.onChange(this::targetChanged);
        }
        return view;
    }

    private final class Loop {
        private final Beat beat;
        private Unstructured autoscaler;
        private @Nullable Key<Unstructured> target;
        private @Nullable ScalingHistory history;
        private @Nullable TargetState known;
        private @Nullable HpaSpec spec;

        /** The status in the view. */
        private HpaStatus shown;

        /** The status that the last pass found. */
        private HpaStatus found;

        private Selector selector = Selector.NOTHING;
        private MeasuredPods pods = new MeasuredPods();

        /** Whether a pass has found that no other autoscaler selects these pods. */
        private boolean alone;

        private boolean isAsleep;

        private boolean writing;
        /** Whether a pass fell due during a write. */
        private boolean overdue;

        private boolean ended;
        /** The cluster of time 0 has been running, so there a prompt first pass waits until the target is up. */
        private boolean awaitsTarget;

        Loop(Unstructured autoscaler) {
            this.autoscaler = autoscaler;
            this.shown = HpaStatus.of(autoscaler.status());
            this.found = shown;
            // Before 1.37 a new autoscaler is queued through the limiter that spaces its passes.
            boolean prompt = release.has(Release.Feature.HPA_FIRST_PASS_AT_ONCE);
            this.awaitsTarget = prompt && context.now() == context.startTime();
            long delay = prompt && !awaitsTarget ? 0 : settings.period();
            this.beat = new Beat(context, context.now() + delay, settings.period(), this::run);
        }

        void see(Unstructured version) {
            autoscaler = version;
            shown = version.status().equals(found.fields()) ? found : HpaStatus.of(version.status());
        }

        void readTargetAgain() {
            known = null;
            wake();
        }

        private void podChanged(@Nullable Pod before, @Nullable Pod after) {
            if (after != null) {
                pods.put(after);
            } else if (before != null) {
                pods.remove(before);
            }
            // A relabelled pod comes as a new one too, and another autoscaler may select it.
            alone &= before != null;
            wake();
        }

        void wake() {
            isAsleep = isAsleep && !asleep.remove(this);

            beat.wake();
            if (awaitsTarget
                    && target != null
                    && TargetState.isUp(context.view(target.kind()).get(target))) {
                awaitsTarget = false;
                beat.restartAt(context.now());
            }
        }

        void end() {
            ended = true;
            beat.cancel();
            asleep.remove(this);
            wakeRivals();
            selected.remove(autoscaler.key());
            aimAt(null);
        }

        private void aimAt(@Nullable Key<Unstructured> key) {
            if (Objects.equals(key, target)) {
                return;
            }
            if (target != null) {
                byTarget.computeIfPresent(target, (old, aimed) -> aimed.remove(this) && aimed.isEmpty() ? null : aimed);
            }
            if (key != null) {
                byTarget.computeIfAbsent(key, unseen -> new ArrayList<>(1)).add(this);
            }
            target = key;
        }

        void runOutOfTurn() {
            if (!ended) {
                run();
            }
        }

        private void run() {
            awaitsTarget = false;
            if (writing) {
                overdue = true;
                return;
            }
            spec = spec != null ? spec : HpaSpec.of(autoscaler.spec(), shared.metrics(), settings, release);
            Evaluation evaluation = new Evaluation(shared, autoscaler, spec, shown);
            if (known != null) {
                decide(evaluation, known);
                return;
            }
            ScaleTarget reference = ScaleTarget.of(autoscaler);
            String apiVersion = reference.apiVersion();
            String kind = reference.kind();
            Kinds kinds = context.service(Kinds.class);
            Scalable scalable = reference.scale(kinds);
            if (scalable == null) {
                context.mistake(
                        "unknown-target",
                        "the HorizontalPodAutoscaler " + autoscaler.key() + " does nothing: no kind " + kind
                                + " with a scale subresource is known in \"" + apiVersion + "\"");
                evaluation.lackTarget(
                        "no matches for kind \"" + kind + "\" in group \"" + Kind.groupOf(apiVersion) + "\"");
                aimAt(null);
                finish(evaluation);
                return;
            }
            Key<Unstructured> key = reference.key(kinds);
            Unstructured workload = targets(scalable.kind()).get(key);
            aimAt(key);
            if (workload == null) {
                evaluation.lackTarget(ApiException.notFound(key).getMessage());
                finish(evaluation);
            } else {
                decide(evaluation, new TargetState(scalable, workload));
            }
        }

        private void decide(Evaluation evaluation, TargetState state) {
            int size = state.size;
            long now = context.now();
            ScalingHistory past = history != null ? history : new ScalingHistory(settings, size, now);
            history = past;
            past.catchUp(now);
            if (evaluation.begin(size) && hasOwnPods(evaluation, state.selector)) {
                long nextPass = beat.beatFrom(now + 1);
                ReplicaCalculator calculator =
                        new ReplicaCalculator(metrics(), settings, evaluation.tolerance(), now, nextPass);
                evaluation.measure(calculator, pods.all(), state, past);
            }
            known = evaluation.wantsChange() ? null : state;
            if (!evaluation.wantsChange()) {
                finish(evaluation);
                return;
            }
            writing = true;
            evaluation.noteSignal();
            api.call(server -> server.patchScale(
                            state.workload, current -> state.scalable.scaled(current, evaluation.desired())))
                    .then(reply -> {
                        if (reply.isOk()) {
                            past.rescaled(size, evaluation.desired(), now);
                            evaluation.rescaled();
                        } else {
                            evaluation.refused(reply.refusal());
                            beat.wakeAt(context.now(), Urgency.RETRY);
                        }
                        finish(evaluation);
                    });
        }

        private boolean hasOwnPods(Evaluation evaluation, Selector wanted) {
            if (wanted.isNothing()) {
                evaluation.lackSelector();
                return false;
            }
            select(wanted);
            if (!alone) {
                Set<Key<?>> sharing = selected.sharing(autoscaler.key());
                alone = sharing.size() <= 1;
                if (!alone) {
                    evaluation.sharePods(
                            wanted, sharing.stream().map(Key::toString).sorted().toList());
                }
            }
            return alone;
        }

        /** At time 0 the controller has been running, so it knows every selector before its next pass. */
        void recallSelector() {
            ScaleTarget reference = ScaleTarget.of(autoscaler);
            Kinds kinds = context.service(Kinds.class);
            Scalable scalable = reference.scale(kinds);
            if (scalable != null) {
                Unstructured workload = targets(scalable.kind()).get(reference.key(kinds));
                if (workload != null && scalable.replicas(workload) > 0) {
                    select(scalable.selector(workload));
                }
                if (workload != null && awaitsTarget) {
                    aimAt(workload.key());
                    wake();
                }
            }
        }

        /** As upstream, a selector counts against other autoscalers from its first use until it is replaced. */
        private void select(Selector wanted) {
            if (!wanted.isNothing() && !wanted.equals(selector)) {
                wakeRivals();
                selector = wanted;
                pods = new MeasuredPods();
                selected.put(autoscaler.key(), wanted, this::podChanged);
                wakeRivals();
            }
        }

        private void wakeRivals() {
            for (Key<?> key : selected.sharing(autoscaler.key())) {
                Loop rival = loops.get(key);
                if (rival != null && !rival.equals(this)) {
                    rival.alone = false;
                    rival.wake();
                }
            }
        }

        private void written() {
            writing = false;
            if (overdue && !ended) {
                overdue = false;
                beat.wake();
            }
        }

        private void finish(Evaluation evaluation) {
            written();
            if (ended) {
                return;
            }
            isAsleep = isAsleep || asleep.add(this);
            if (evaluation.validUntil() != Times.FOREVER) {
                beat.wakeAt(evaluation.validUntil(), Urgency.WORK);
            }
            found = evaluation.status();
            Fields status = found.fields();
            if (status.equals(shown.fields())) {
                shown = found;
            } else {
                writing = true;
                api.patch(autoscaler, current -> current.withStatus(status)).then(reply -> written());
            }
        }
    }
}
