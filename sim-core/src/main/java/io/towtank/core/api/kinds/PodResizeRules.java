package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Validation.forbidden;
import static io.towtank.core.api.rules.Validation.invalid;

import io.towtank.core.api.rules.KindRules;
import io.towtank.core.model.Container;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Resizes;
import java.util.List;

/** The subresource {@code pods/resize}, which takes only the containers' resources. */
public final class PodResizeRules {
    public static final String SUBRESOURCE = "resize";

    private static final List<String> SIDES = List.of("requests", "limits");

    private PodResizeRules() {}

    /** The stored pod with the given one's resources, or else a {@code BadInputException}. */
    public static Pod resized(KindRules<? super Pod> rules, Pod before, Pod given) {
        if (!names(before.spec()).equals(names(given.spec()))) {
            throw forbidden(
                    "spec.containers",
                    before.spec().allContainers().size()
                                    == given.spec().allContainers().size()
                            ? "containers may not be renamed or reordered on resize"
                            : "containers may not be added or removed on resize");
        }
        Fields spec = PodDefaults.containers(before.specFields(), container -> {
            int index = names(before.spec()).indexOf(container.string("name", ""));
            Fields wanted = given.spec().allContainers().get(index).fields();
            return container
                    .with("resources", wanted.get("resources"))
                    .with("resizePolicy", wanted.get("resizePolicy"));
        });
        // Only the managed fields come from the metadata.
        Pod after = (Pod) rules.withDefaults(before.withSpec(spec)
                .withMeta(before.meta().withOther(given.meta().other())));
        rules.validate(after);
        check(before, after);
        boolean same = Resizes.haveSameSize(before.spec(), after.spec());
        return same || Resizes.areReported(before) ? after : Resizes.reporting(after, before.spec(), before.spec());
    }

    private static List<String> names(PodSpec spec) {
        return spec.allContainers().stream().map(Container::name).toList();
    }

    private static void check(Pod before, Pod after) {
        if (before.isMirror()) {
            throw forbidden("metadata", "static pods cannot be resized");
        } else if (before.specFields().object("os").string("name", "").equals("windows")) {
            throw forbidden("", "windows pods cannot be resized");
        } else if (!before.specFields().object("resources").isEmpty()) {
            throw forbidden("", "pods with pod-level resources cannot be resized");
        } else if (before.spec().qosClass() != after.spec().qosClass()) {
            throw invalid(
                    "spec",
                    before.spec().qosClass().toString(),
                    "Pod QOS Class may not change as a result of resizing");
        }
        int init = before.spec().initContainers().size();
        for (int i = 0; i < before.spec().allContainers().size(); i++) {
            check(
                    before.spec().allContainers().get(i),
                    after.spec().allContainers().get(i),
                    i < init ? "spec.initContainers[" + i + "]" : "spec.containers[" + (i - init) + "]");
        }
    }

    private static void check(Container before, Container after, String path) {
        Fields old = Resizes.resourcesOf(before);
        Fields changed = Resizes.resourcesOf(after);
        if (before.role() == Container.Role.INIT && !old.equals(changed)) {
            throw forbidden("spec", "resources for non-sidecar init containers are immutable");
        }
        for (String side : SIDES) {
            if (!changed.object(side).keys().containsAll(old.object(side).keys())) {
                throw forbidden(path + ".resources." + side, "resource " + side + " cannot be removed");
            }
        }
        if (!fixedPart(old).equals(fixedPart(changed))
                || !before.fields().list("resizePolicy").equals(after.fields().list("resizePolicy"))) {
            throw forbidden("spec", "only cpu and memory resources are mutable");
        }
    }

    private static Fields fixedPart(Fields resources) {
        Fields fixed = resources;
        for (String side : SIDES) {
            for (String name : Resizes.RESIZABLE) {
                fixed = fixed.withUnlessZero(side, fixed.object(side).without(name));
            }
        }
        return fixed;
    }
}
