package io.towtank.core.scheduler;

import io.towtank.core.actor.EventRecorder;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.model.BadInputException;
import io.towtank.core.scheduler.ProfileConfig.Enabled;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The plugins of one profile, made and sorted into their extension points. */
final class Profile {
    private static final Gap MISSING_PRE_STEP = new Gap(
            "half-a-plugin",
            "A scheduler profile runs a plugin's filter or score without its `preFilter` or `preScore`.");

    /** A plugin at one extension point. */
    record Slot<P extends Plugin>(PluginInstance instance, P plugin, int weight) {
        String name() {
            return instance.name();
        }
    }

    /** A filter plugin, and whether it is enabled at preFilter and at filter. */
    record FilterSlot(PluginInstance instance, FilterPlugin plugin, boolean preFilters, boolean filters) {}

    final ProfileConfig config;
    final EventRecorder events;
    final List<Slot<PreEnqueuePlugin>> preEnqueue;
    final List<FilterSlot> filter = new ArrayList<>();
    final List<Slot<PostFilterPlugin>> postFilter;
    final List<Slot<ScorePlugin>> score;
    final List<Slot<ReservePlugin>> reserve;
    final List<Slot<PermitPlugin>> permit;
    final List<Slot<PreBindPlugin>> preBind;
    final List<Slot<PostBindPlugin>> postBind;
    final List<Slot<BindPlugin>> bind;
    final EquivalenceCache equivalenceCache = new EquivalenceCache();

    private final Map<String, PluginInstance> instances = new LinkedHashMap<>();

    Profile(ProfileConfig config, PluginHost host) {
        if (config.makers().isEmpty()) {
            throw new BadInputException(
                    "the scheduler has no plugins: add io.towtank:sim-plugins to the class path, or leave the"
                            + " scheduler out of the components");
        }
        this.config = config;
        events = host.context().events(config.name());
        config.makers()
                .forEach((name, maker) ->
                        instances.put(name, new PluginInstance(name, maker.apply(host.handle(name, events)))));
        preEnqueue = slots(ExtensionPoint.PRE_ENQUEUE, PreEnqueuePlugin.class);
        postFilter = slots(ExtensionPoint.POST_FILTER, PostFilterPlugin.class);
        score = slots(ExtensionPoint.SCORE, ScorePlugin.class);
        reserve = slots(ExtensionPoint.RESERVE, ReservePlugin.class);
        permit = slots(ExtensionPoint.PERMIT, PermitPlugin.class);
        preBind = slots(ExtensionPoint.PRE_BIND, PreBindPlugin.class);
        bind = slots(ExtensionPoint.BIND, BindPlugin.class);
        postBind = slots(ExtensionPoint.POST_BIND, PostBindPlugin.class);
        List<PluginInstance> preFilters = instancesAt(ExtensionPoint.PRE_FILTER);
        List<PluginInstance> filters = instancesAt(ExtensionPoint.FILTER);
        Set<PluginInstance> either = new LinkedHashSet<>(filters);
        either.addAll(preFilters);
        either.forEach(instance -> filter.add(new FilterSlot(
                instance,
                (FilterPlugin) instance.plugin(),
                preFilters.contains(instance),
                filters.contains(instance))));
        reportMissingPreStep(filters, preFilters, ExtensionPoint.PRE_FILTER, host);
        reportMissingPreStep(
                instancesAt(ExtensionPoint.SCORE),
                instancesAt(ExtensionPoint.PRE_SCORE),
                ExtensionPoint.PRE_SCORE,
                host);
    }

    /** The one plugin that orders the queue. Only a profile that schedules needs it, and a bind plugin. */
    Slot<QueueSortPlugin> queueSort() {
        List<Slot<QueueSortPlugin>> sorts = slots(ExtensionPoint.QUEUE_SORT, QueueSortPlugin.class);
        if (sorts.size() != 1 || bind.isEmpty()) {
            throw config.source()
                    .error("the profile " + config.name()
                            + " needs exactly one queueSort plugin and at least one bind plugin, but has "
                            + sorts.size() + " and " + bind.size() + "; the stock ones are in io.towtank:sim-plugins");
        }
        return sorts.get(0);
    }

    PluginInstance instance(String name) {
        return Objects.requireNonNull(instances.get(name), name);
    }

    /** The plugin of that name, if this profile has one. */
    List<PluginInstance> instancesNamed(String name) {
        return instances.containsKey(name) ? List.of(instance(name)) : List.of();
    }

    private void reportMissingPreStep(
            List<PluginInstance> main, List<PluginInstance> prepared, ExtensionPoint pre, PluginHost host) {
        for (PluginInstance instance : main) {
            if (!prepared.contains(instance)) {
                host.context()
                        .report(MISSING_PRE_STEP.everywhere("the profile " + config.name() + " runs " + instance.name()
                                + " without its " + pre.field
                                + ": here the plugin works all the same, but the real one may fail"));
            }
        }
    }

    private List<PluginInstance> instancesAt(ExtensionPoint point) {
        List<PluginInstance> found = new ArrayList<>();
        enabledAt(point).forEach(each -> found.add(instance(each.name())));
        return found;
    }

    private <P extends Plugin> List<Slot<P>> slots(ExtensionPoint point, Class<P> type) {
        List<Slot<P>> slots = new ArrayList<>();
        for (Enabled each : enabledAt(point)) {
            PluginInstance instance = instance(each.name());
            slots.add(new Slot<>(instance, type.cast(instance.plugin()), each.weight()));
        }
        return slots;
    }

    private List<Enabled> enabledAt(ExtensionPoint point) {
        List<Enabled> enabled =
                config.at(point, name -> point.type.isInstance(instance(name).plugin()));
        // Behind the stock plugins, a user's order or binder would never act.
        if (point == ExtensionPoint.BIND) {
            enabled.sort(Comparator.comparing(each -> !each.implicit()));
        } else if (point == ExtensionPoint.QUEUE_SORT
                && enabled.size() > 1
                && enabled.get(1).implicit()) {
            enabled.remove(0);
        }
        return enabled;
    }
}
