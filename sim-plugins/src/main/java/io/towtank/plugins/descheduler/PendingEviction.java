package io.towtank.plugins.descheduler;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

final class PendingEviction implements EvictionRequest {
    final Pod pod;
    final String profile;
    final String strategy;
    final Supplier<String> why;
    final List<Runnable> onEvicted = new ArrayList<>(0);
    long cause;

    @Nullable
    Predicate<Node> towards;

    boolean renewsPod;

    PendingEviction(Pod pod, String profile, String strategy, Supplier<String> why) {
        this.pod = pod;
        this.profile = profile;
        this.strategy = strategy;
        this.why = why;
        this.cause = pod.meta().version();
    }

    @Override
    public EvictionRequest onEvicted(Runnable action) {
        onEvicted.add(action);
        return this;
    }

    @Override
    public EvictionRequest causedBy(ApiObject object) {
        cause = object.meta().version();
        return this;
    }

    @Override
    public EvictionRequest towards(Predicate<Node> nodes) {
        towards = nodes;
        return this;
    }

    @Override
    public EvictionRequest toRenew() {
        renewsPod = true;
        return this;
    }
}
