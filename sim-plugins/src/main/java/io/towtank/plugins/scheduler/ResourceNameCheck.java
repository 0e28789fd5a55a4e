package io.towtank.plugins.scheduler;

import io.towtank.core.kubelet.Cloud;
import io.towtank.core.model.Resources;
import io.towtank.core.scheduler.Handle;
import io.towtank.core.text.Words;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Warns of a misspelt name in a score's {@code resources}, which upstream silently ignores. */
final class ResourceNameCheck {
    private final String plugin;
    private final List<ResourceWeight> resources;
    private final Handle handle;
    private boolean reviewed;

    ResourceNameCheck(String plugin, List<ResourceWeight> resources, Handle handle) {
        this.plugin = plugin;
        this.resources = resources;
        this.handle = handle;
        reviewed = ResourceWeight.isDefault(resources);
    }

    /** On the first call, warns of each resource that no node or node group has. */
    void warnOnce() {
        if (!reviewed) {
            reviewed = true;
            warnOfUnknown();
        }
    }

    private void warnOfUnknown() {
        Set<String> offered = new TreeSet<>(List.of(Resources.CPU, Resources.MEMORY));
        handle.cluster()
                .nodes()
                .forEach(node -> offered.addAll(node.node().allocatable().names()));
        Cloud cloud = handle.context().service(Cloud.class);
        cloud.groups()
                .forEach(group -> offered.addAll(
                        cloud.template(group.name()).allocatable().names()));
        for (ResourceWeight resource : resources) {
            if (!offered.contains(resource.name())) {
                String nearest = Words.nearest(resource.name(), offered);
                handle.context()
                        .mistake(
                                "unknown-resource",
                                plugin + " scores by the resource " + resource.name()
                                        + ", which no node has, so it counts for nothing"
                                        + (nearest == null ? "" : "; did you mean \"" + nearest + "\"?"));
            }
        }
    }
}
