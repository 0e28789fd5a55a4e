package io.towtank.core.scheduler;

import io.towtank.core.actor.Extension;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Pod;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.ToLongBiFunction;

/**
 * Makes a plugin for each profile that names it. Without a {@code KubeSchedulerConfiguration}, a factory that is given
 * to the builder is enabled after the stock plugins. One that has a stock plugin's name takes its place.
 */
public final class PluginFactory implements Extension {
    private final String name;
    private final int weight;
    private final Function<Input, Function<Handle, Plugin>> configure;

    private PluginFactory(String name, int weight, Function<Input, Function<Handle, Plugin>> configure) {
        this.name = name;
        this.weight = weight;
        this.configure = configure;
    }

    /** For a plugin without arguments. */
    public static PluginFactory of(String name, Function<Handle, Plugin> create) {
        return new PluginFactory(name, 1, args -> {
            if (!args.fields().isEmpty()) {
                throw args.error("the plugin " + name + " takes no arguments");
            }
            return create;
        });
    }

    /** For a plugin that gets its {@code args} as a record; see {@link Input#bind}. */
    public static <A extends Record> PluginFactory of(
            String name, Class<A> argsType, BiFunction<A, Handle, Plugin> create) {
        return new PluginFactory(name, 1, input -> {
            A args = input.bind(argsType);
            return handle -> create.apply(args, handle);
        });
    }

    /** A filter in one line. A node that it refuses counts as {@code node(s) didn't satisfy NAME}. */
    public static PluginFactory filter(String name, BiPredicate<Pod, NodeInfo> fits) {
        Rejection rejection = Rejection.of("node(s) didn't satisfy " + name);
        FilterPlugin plugin = pod -> Filtering.by(node -> fits.test(pod, node) ? null : rejection);
        return of(name, handle -> plugin);
    }

    /** A score in one line, from 0 to 100. */
    public static PluginFactory score(String name, ToLongBiFunction<Pod, NodeInfo> score) {
        ScorePlugin plugin = (pod, feasible) -> Scoring.by(node -> score.applyAsLong(pod, node));
        return of(name, handle -> plugin);
    }

    /** Sets the weight of its score wherever no configuration enables it. The default is 1. */
    public PluginFactory withWeight(int value) {
        if (value < 1) {
            throw new IllegalArgumentException("a weight must be at least 1, but is " + value);
        }
        return new PluginFactory(name, value, configure);
    }

    /** The name by which a {@code KubeSchedulerConfiguration} enables it. */
    public String name() {
        return name;
    }

    int weight() {
        return weight;
    }

    Function<Handle, Plugin> configure(Input args) {
        return configure.apply(args);
    }
}
