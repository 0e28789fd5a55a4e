package io.towtank.scenarios.steps;

import io.towtank.core.api.patch.Patches;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Container;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resizes;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.scenarios.targets.Roster;
import io.towtank.scenarios.targets.Target;
import java.util.List;

/** {@code resize}: a patch of the subresource {@code pods/resize}. */
record Resize(Target target, Input input) implements Step {
    private static final Form RESOURCES = Form.EMPTY
            .field("requests", Types.QUANTITY.map(), "The new requests.")
            .field("limits", Types.QUANTITY.map(), "The new limits.");
    private static final Form FORM = Target.OBJECTS
            .field("container", Types.TEXT, "The container or sidecar to resize. The default is the first container.")
            .required("resources", RESOURCES, "The requests and limits of CPU and memory that change.");

    static final StepKind KIND =
            new StepKind("resize", "Resizes pods in place, as kubectl patch --subresource resize.", FORM, Resize::read);

    static Step read(Input input) {
        Target target = Target.read(input, FORM);
        input.get("container").string("");
        Input resources = RESOURCES.check(input.get("resources"));
        if (!resources.isPresent()) {
            throw input.error("needs resources");
        }
        resources.entries().values().forEach(side -> side.entries().values().forEach(Input::nonNegativeQuantity));
        return new Resize(target, input);
    }

    @Override
    public void verify(Roster roster) {
        target.verify(roster);
    }

    @Override
    public void run(Stage stage) {
        for (ApiObject object : stage.find(target, "")) {
            if (!(object instanceof Pod pod)) {
                throw input.get("target").error("only pods are resized in place; patch a workload's template instead");
            }
            stage.server().resize(pod, this::resized);
        }
    }

    private Pod resized(Pod pod) {
        List<String> names =
                pod.spec().allContainers().stream().map(Container::name).toList();
        String name = input.has("container")
                ? input.get("container").oneOf("container", names)
                : pod.spec().containers().get(0).name();
        Fields patch = input.get("resources").fields();
        return Resizes.withResources(pod, (container, index) -> {
            Fields resources = Resizes.resourcesOf(container);
            return container.name().equals(name) ? Patches.merge(resources, patch) : resources;
        });
    }
}
