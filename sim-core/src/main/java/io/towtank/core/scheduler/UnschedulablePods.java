package io.towtank.core.scheduler;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Kind;
import io.towtank.core.model.LinkedBag;
import io.towtank.core.model.Pod;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The pool of unschedulable pods. They are indexed by the plugins that rejected them and grouped by signature, so that
 * a hint is evaluated once for each group that it concerns.
 */
final class UnschedulablePods {
    private final PluginHost host;
    private final Map<GroupKey, Group> groups = new HashMap<>();
    private final Map<PluginInstance, Set<Group>> byPlugin = new LinkedHashMap<>();

    private record GroupKey(PodSignature signature, List<PluginInstance> plugins) {
        /** Written out, because linking a record's own slows every start. */
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof GroupKey that && signature.equals(that.signature) && plugins.equals(that.plugins);
        }

        @Override
        public int hashCode() {
            return 31 * signature.hashCode() + plugins.size();
        }
    }

    /** Equivalent pods that wait for the same plugins. */
    static final class Group {
        private final GroupKey key;
        private final Pod sample;
        private final LinkedBag<PendingPod> pods = new LinkedBag<>();

        private Group(GroupKey key, Pod sample) {
            this.key = key;
            this.sample = sample;
        }

        List<PluginInstance> plugins() {
            return key.plugins();
        }
    }

    UnschedulablePods(PluginHost host) {
        this.host = host;
    }

    void add(PendingPod pending, List<PluginInstance> plugins) {
        GroupKey key = new GroupKey(pending.signature(), plugins);
        if (pending.group != null && pending.group.key.equals(key)) {
            return;
        }
        remove(pending);
        Group group = groups.get(key);
        if (group == null) {
            group = new Group(key, pending.pod);
            groups.put(key, group);
            for (PluginInstance plugin : plugins) {
                plugin.listen(host);
                byPlugin.computeIfAbsent(plugin, unseen -> new LinkedHashSet<>())
                        .add(group);
            }
        }
        pending.share(group.key.signature());
        pending.inGroup = group.pods.add(pending);
        pending.group = group;
    }

    void remove(PendingPod pending) {
        Group group = pending.group;
        if (group == null) {
            return;
        }
        pending.group = null;
        Objects.requireNonNull(pending.inGroup).remove();
        pending.inGroup = null;
        if (group.pods.isEmpty()) {
            groups.remove(group.key);
            for (PluginInstance plugin : group.plugins()) {
                byPlugin.computeIfPresent(plugin, (same, pluginGroups) -> {
                    pluginGroups.remove(group);
                    return pluginGroups.isEmpty() ? null : pluginGroups;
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
        byPlugin.forEach((plugin, pluginGroups) -> {
            Predicate<Pod> helps = plugin.helpedBy(kind, before, after);
            if (helps != Hints.NONE) {
                for (Group group : pluginGroups) {
                    if (helps.test(group.sample)) {
                        helped.add(group);
                    }
                }
            }
        });
        List<PendingPod> pods = new ArrayList<>(0);
        helped.forEach(group -> group.pods.forEach(pods::add));
        return pods;
    }
}
