package io.towtank.core.scheduler;

import io.towtank.core.manifest.Input;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * One profile as it is configured.
 *
 * @param percentage its {@code percentageOfNodesToScore}; 0 for the adaptive default
 * @param multiPoint the default plugins, merged with those of its {@code multiPoint}
 * @param makers of each plugin that is enabled anywhere
 */
record ProfileConfig(
        String name,
        int percentage,
        List<Enabled> multiPoint,
        Map<ExtensionPoint, PluginSet> points,
        Map<String, Function<Handle, Plugin>> makers,
        Input source) {
    /**
     * One entry of an {@code enabled} list.
     *
     * @param implicit whether it is enabled only by being given to the builder
     */
    record Enabled(String name, int weight, boolean implicit, Input source) {}

    /** What is said of one extension point. */
    record PluginSet(List<Enabled> enabled, List<String> disabled) {
        static final PluginSet EMPTY = new PluginSet(List.of(), List.of());

        boolean disables(String plugin) {
            return disabled.contains("*") || disabled.contains(plugin);
        }
    }

    /** The plugins at one point, in upstream's order: those enabled both ways, by multiPoint alone, and there alone. */
    List<Enabled> at(ExtensionPoint point, Predicate<String> implementsIt) {
        PluginSet set = points.getOrDefault(point, PluginSet.EMPTY);
        List<Enabled> inherited = new ArrayList<>();
        for (Enabled each : multiPoint) {
            if (implementsIt.test(each.name()) && !set.disables(each.name())) {
                inherited.add(each);
            }
        }
        List<Enabled> first = new ArrayList<>();
        List<Enabled> last = new ArrayList<>();
        for (Enabled each : set.enabled()) {
            if (!implementsIt.test(each.name())) {
                throw each.source().error("the plugin " + each.name() + " does not extend " + point.field);
            }
            (inherited.removeIf(other -> other.name().equals(each.name())) ? first : last).add(each);
        }
        first.addAll(inherited);
        first.addAll(last);
        return first;
    }
}
