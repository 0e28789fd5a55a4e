package io.towtank.core.api.admission;

import io.towtank.core.api.kinds.PodDefaults;
import io.towtank.core.api.rules.Edits;
import io.towtank.core.model.Fields;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What admission added to a pod of a dump: the difference between the pod's spec and its template's. */
record Injection(Fields template, Fields observed, boolean withResources) {
    private static final List<String> CONTAINER_LISTS = List.of("initContainers", "containers");

    /** The template gets a pod's defaults, so that those count as no difference. */
    static Injection between(Fields template, Fields observed, boolean withResources) {
        return new Injection(PodDefaults.ofPod(template), observed, withResources);
    }

    /** The spec of a new pod with the same containers, their volumes, resources, node selector and tolerations added. */
    Fields applyTo(Fields given) {
        Fields spec = PodDefaults.ofPod(given);
        for (String list : CONTAINER_LISTS) {
            spec = withContainers(Edits.each(spec, list, container -> withResources(list, container)), list);
        }
        Fields selector = observed.object("nodeSelector")
                .without(template.object("nodeSelector").keys());
        spec = spec.withUnlessZero("nodeSelector", Edits.fill(spec.object("nodeSelector"), selector));
        for (Fields toleration : observed.objects("tolerations")) {
            // Those for Kubernetes' own taints come from its controllers and plugins.
            if (!template.objects("tolerations").contains(toleration)
                    && !toleration.string("key", "").startsWith("node.kubernetes.io/")) {
                spec = Edits.including(spec, "tolerations", toleration);
            }
        }
        return spec;
    }

    /** Whether the spec asks for other resources than the template did, in a container whose resources were changed. */
    boolean isUncertainFor(Fields spec) {
        return withResources
                && CONTAINER_LISTS.stream()
                        .anyMatch(list -> spec.objects(list).stream().anyMatch(container -> {
                            Fields asked = resources(template, list, container);
                            Fields got = resources(observed, list, container);
                            return asked != null
                                    && got != null
                                    && !asked.equals(got)
                                    && !got.equals(container.object("resources"));
                        }));
    }

    private Fields withResources(String list, Fields container) {
        Fields got = resources(observed, list, container);
        return withResources
                        && got != null
                        && container.object("resources").equals(resources(template, list, container))
                ? container.with("resources", got)
                : container;
    }

    /** An added container keeps its place, which for init containers decides the order and the pod's requests. */
    private Fields withContainers(Fields given, String list) {
        Fields spec = given;
        List<Fields> containers = new ArrayList<>(spec.objects(list));
        List<Fields> seen = observed.objects(list);
        for (int i = 0; i < seen.size(); i++) {
            Fields container = seen.get(i);
            if (CONTAINER_LISTS.stream()
                    .allMatch(each ->
                            named(template, each, container) == null && named(given, each, container) == null)) {
                containers.add(Math.min(i, containers.size()), container);
                spec = withVolumesOf(spec, container);
            }
        }
        return spec.withUnlessZero(list, containers);
    }

    private Fields withVolumesOf(Fields given, Fields container) {
        Fields spec = given;
        for (Fields mount : container.objects("volumeMounts")) {
            Fields volume = named(observed, "volumes", mount);
            if (volume != null && named(spec, "volumes", mount) == null) {
                spec = Edits.including(spec, "volumes", volume);
            }
        }
        return spec;
    }

    private static @Nullable Fields resources(Fields spec, String list, Fields container) {
        Fields found = named(spec, list, container);
        return found == null ? null : found.object("resources");
    }

    /** The element of that list which has the same name as the model. */
    private static @Nullable Fields named(Fields spec, String list, Fields model) {
        String name = model.string("name", "");
        return spec.objects(list).stream()
                .filter(each -> name.equals(each.get("name")))
                .findFirst()
                .orElse(null);
    }
}
