package io.towtank.core.scheduler;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** A plugin in its profile, with the hints that it gave. */
final class PluginInstance implements Hints {
    private final String name;
    private final Plugin plugin;
    private final Map<Kind<?>, List<Hint<?>>> hints = new LinkedHashMap<>();
    private BiPredicate<Pod, Pod> ownChange = (before, after) -> false;
    private final List<ToLongFunction<Pod>> timeHints = new ArrayList<>(0);
    private boolean hintsRegistered;

    PluginInstance(String name, Plugin plugin) {
        this.name = name;
        this.plugin = plugin;
    }

    String name() {
        return name;
    }

    Plugin plugin() {
        return plugin;
    }

    /** Registers the plugin's hints and watches their kinds. This is deferred until it first rejects a pod. */
    void listen(PluginHost host) {
        if (!hintsRegistered) {
            hintsRegistered = true;
            plugin.hints(this);
            hints.keySet().forEach(host::view);
        }
    }

    @Override
    public <T extends ApiObject> void on(Kind<T> kind, Hint<T> hint) {
        hints.computeIfAbsent(kind, unseen -> new ArrayList<>()).add(hint);
    }

    @Override
    public void onOwnChange(BiPredicate<Pod, Pod> helps) {
        ownChange = ownChange.or(helps);
    }

    @Override
    public void onTime(ToLongFunction<Pod> from) {
        timeHints.add(from);
    }

    /** The first time after that one at which a hint calls for another attempt; {@code Long.MAX_VALUE} without any. */
    long helpedByTime(Pod pod, long after) {
        long first = Long.MAX_VALUE;
        for (int i = 0; i < timeHints.size(); i++) {
            long time = timeHints.get(i).applyAsLong(pod);
            first = time > after ? Math.min(first, time) : first;
        }
        return first;
    }

    @SuppressWarnings("unchecked") // Each hint is filed under its own kind.
    <T extends ApiObject> Predicate<Pod> helpedBy(Kind<T> kind, @Nullable T before, @Nullable T after) {
        Predicate<Pod> helped = NONE;
        for (Hint<?> hint : hints.getOrDefault(kind, List.of())) {
            Predicate<Pod> more = ((Hint<T>) hint).helps(before, after);
            if (more != NONE) {
                helped = helped == NONE ? more : helped.or(more);
            }
        }
        return helped;
    }

    boolean isHelpedByOwnChange(Pod before, Pod after) {
        return ownChange.test(before, after);
    }
}
