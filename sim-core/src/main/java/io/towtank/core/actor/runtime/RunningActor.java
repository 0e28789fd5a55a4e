package io.towtank.core.actor.runtime;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.ActorHandle;
import io.towtank.core.actor.EventRecorder;
import io.towtank.core.actor.Latencies;
import io.towtank.core.api.ApiClient;
import io.towtank.core.api.View;
import io.towtank.core.api.store.Connection;
import io.towtank.core.api.store.Watch;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.engine.Latency;
import io.towtank.core.engine.Rng;
import io.towtank.core.engine.Timer;
import io.towtank.core.engine.Timing;
import io.towtank.core.engine.Urgency;
import io.towtank.core.engine.loop.Scope;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One actor's context, and the handle by which it is paused and stopped. */
public final class RunningActor implements ActorContext, ActorHandle {
    private final Shared shared;
    private final Scope scope;
    private final Timing timing;
    private final @Nullable RunningActor parent;
    private final Map<Kind<?>, View<?>> views = new HashMap<>();
    private final List<Watch<?>> watches = new ArrayList<>();
    private final Set<RunningActor> children = new LinkedHashSet<>();
    private final List<Runnable> stopActions = new ArrayList<>(0);
    private @Nullable ApiClient api;

    private RunningActor(Shared shared, String name, Timing timing, @Nullable RunningActor parent) {
        this.shared = shared;
        this.scope = shared.loop().scope(name);
        this.timing = timing;
        this.parent = parent;
    }

    /** The root of all actors, which stands outside the cluster: its own views and calls take no time. */
    public static RunningActor world(Shared shared) {
        return new RunningActor(shared, "world", Timing.instant(), null);
    }

    @Override
    public ActorHandle spawn(String name, Actor actor) {
        RunningActor child = new RunningActor(shared, name, shared.timing(), this);
        child.scope.exposeTo(shared.hunt());
        children.add(child);
        child.run(() -> actor.start(child));
        if (scope.isStopped()) {
            child.stop();
        } else if (scope.isPaused()) {
            child.pause();
        }
        return child;
    }

    @Override
    public void run(Runnable action) {
        shared.loop().runAs(scope, action);
    }

    @Override
    public void pause() {
        scope.pause();
        children.forEach(RunningActor::pause);
    }

    @Override
    public void resume() {
        scope.resume();
        children.forEach(RunningActor::resume);
    }

    @Override
    public void stop() {
        scope.stop();
        watches.forEach(Watch::close);
        watches.clear();
        List.copyOf(children).forEach(RunningActor::stop);
        if (parent != null) {
            parent.children.remove(this);
        }
        List<Runnable> actions = List.copyOf(stopActions);
        stopActions.clear();
        actions.forEach(Runnable::run);
    }

    @Override
    public void onStop(Runnable action) {
        stopActions.add(action);
    }

    @Override
    public String name() {
        return scope.name();
    }

    @Override
    public long now() {
        return shared.loop().now();
    }

    @Override
    public long startTime() {
        return shared.loop().start();
    }

    @Override
    public Rng random() {
        return scope.random();
    }

    @Override
    public Timing timing() {
        return shared.timing();
    }

    @Override
    public long draw(Latency latency) {
        return shared.timing().rangeOf(latency).draw(scope.latencies());
    }

    @Override
    public Timer at(long time, Urgency urgency, Runnable action) {
        return scope.at(time, urgency, action);
    }

    @Override
    @SuppressWarnings("unchecked") // Each view is filed under its own kind.
    public <T extends ApiObject> View<T> view(Kind<T> kind) {
        return (View<T>) views.computeIfAbsent(kind, unseen -> watch(kind, null));
    }

    @Override
    public View<Pod> podsOn(String nodeName) {
        return watch(Kind.POD, nodeName);
    }

    private <T extends ApiObject> View<T> watch(Kind<T> kind, @Nullable String node) {
        Watch<T> watch = shared.storage().watch(kind, node, scope, timing.rangeOf(Latencies.WATCH));
        if (scope.isStopped()) {
            watch.close();
        } else {
            watches.add(watch);
        }
        return watch;
    }

    @Override
    public ApiClient api() {
        if (api == null) {
            api = connect(Latencies.API_CALL);
        }
        return api;
    }

    @Override
    public Connection connect(Latency latency) {
        return new Connection(
                shared.server(), shared.journal(), shared.loop(), scope, timing.rangeOf(latency), latency.name());
    }

    @Override
    public ApiClient connect(double callsPerSecond, int burst) {
        if (!(callsPerSecond > 0) || burst < 1) {
            throw new IllegalArgumentException(
                    "a rate and its burst must be positive, but are " + callsPerSecond + " and " + burst);
        }
        return connect(Latencies.API_CALL).limitedTo(callsPerSecond, burst);
    }

    @Override
    public EventRecorder events(String source) {
        return (about, warning, reason, message) -> shared.journal().event(about, warning, reason, source, message);
    }

    @Override
    public void note(Key<?> about, Supplier<String> message) {
        shared.journal().note(about, message);
    }

    @Override
    public long cause() {
        return shared.loop().cause();
    }

    @Override
    public void setCause(long cause) {
        shared.loop().setCause(cause);
    }

    @Override
    public void report(Diagnostic diagnostic) {
        shared.diagnostics().report(diagnostic);
    }

    @Override
    public <S> S service(Class<S> type) {
        return shared.service(type);
    }
}
