package io.towtank.plugins.scheduler;

import io.towtank.core.model.Resources;
import java.util.ArrayList;
import java.util.List;

/** A resource that a score looks at. A weight that is left out is 1. */
record ResourceWeight(String name, long weight) {
    private static final List<ResourceWeight> CPU_AND_MEMORY =
            List.of(new ResourceWeight(Resources.CPU, 1), new ResourceWeight(Resources.MEMORY, 1));

    ResourceWeight {
        if (name == null) {
            throw new IllegalArgumentException("a resource needs a name");
        }
        if (weight < 0 || weight > 100) {
            throw new IllegalArgumentException("the weight of " + name + " must lie between 1 and 100");
        }
        weight = Math.max(1, weight);
    }

    static List<ResourceWeight> orDefault(List<ResourceWeight> given) {
        return given.isEmpty() ? CPU_AND_MEMORY : given;
    }

    static boolean isDefault(List<ResourceWeight> resources) {
        return resources.equals(CPU_AND_MEMORY);
    }

    /** Returns the resources that are scored for a pod. An extended resource counts only if the pod requests it. */
    static List<ResourceWeight> countedFor(List<ResourceWeight> resources, Resources requests) {
        List<ResourceWeight> counted = new ArrayList<>(resources);
        counted.removeIf(each -> switch (each.name()) {
            case Resources.CPU, Resources.MEMORY, Resources.EPHEMERAL_STORAGE -> false;
            case Resources.PODS -> true;
            default -> requests.get(each.name()) == 0;
        });
        return counted;
    }
}
