package io.towtank.core.scheduler;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The refused pods, which are said to be parked here. They are filed so that a change costs only for the plugins that
 * it concerns, and once for all pods of one signature.
 */
final class UnschedulablePods {
    private final PluginHost host;
    private final Map<Grouping, Group> groups = new HashMap<>();
    private final Map<PluginInstance, Set<Group>> byPlugin = new LinkedHashMap<>();

    private record Grouping(PodSignature signature, List<PluginInstance> plugins) {}

    /** Like pods that wait for the same plugins. */
    static final class Group {
        private final Grouping grouping;
        private final Pod sample;
        private final Set<PendingPod> pods = new LinkedHashSet<>();

        private Group(Grouping grouping, Pod sample) {
            this.grouping = grouping;
            this.sample = sample;
        }

        List<PluginInstance> plugins() {
            return grouping.plugins();
        }
    }

    UnschedulablePods(PluginHost host) {
        this.host = host;
    }

    void add(PendingPod pending, List<PluginInstance> plugins) {
        Grouping grouping = new Grouping(PodSignature.of(pending.pod), plugins);
        Group group = groups.get(grouping);
        if (group == null) {
            group = new Group(grouping, pending.pod);
            groups.put(grouping, group);
            for (PluginInstance plugin : plugins) {
                plugin.listen(host);
                byPlugin.computeIfAbsent(plugin, unseen -> new LinkedHashSet<>())
                        .add(group);
            }
        }
        group.pods.add(pending);
        pending.group = group;
    }

    void remove(PendingPod pending) {
        Group group = pending.group;
        if (group == null) {
            return;
        }
        pending.group = null;
        group.pods.remove(pending);
        if (group.pods.isEmpty()) {
            groups.remove(group.grouping);
            for (PluginInstance plugin : group.plugins()) {
                byPlugin.computeIfPresent(plugin, (same, filed) -> {
                    filed.remove(group);
                    return filed.isEmpty() ? null : filed;
                });
            }
        }
    }

    /** The pods that a change may help, by the hints of the plugins that they wait for. */
    <T extends ApiObject> List<PendingPod> helpedBy(Kind<T> kind, @Nullable T before, @Nullable T after) {
        if (byPlugin.isEmpty()) {
            return List.of();
        }
        Set<Group> helped = new LinkedHashSet<>();
        byPlugin.forEach((plugin, filed) -> {
            Predicate<Pod> helps = plugin.helpedBy(kind, before, after);
            if (helps != Hints.NONE) {
                for (Group group : filed) {
                    if (helps.test(group.sample)) {
                        helped.add(group);
                    }
                }
            }
        });
        List<PendingPod> pods = new ArrayList<>(0);
        helped.forEach(group -> pods.addAll(group.pods));
        return pods;
    }
}
