package io.towtank.scenarios.steps;

import io.towtank.core.actor.NodeDrain;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Pod;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.scenarios.targets.Roster;
import io.towtank.scenarios.targets.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * {@code drain}: as {@code kubectl drain --ignore-daemonsets}, which cordons all its nodes and then empties one after
 * another.
 *
 * @param force as {@code --force}: pods without a controller may be lost
 * @param deleteEmptyDirData as {@code --delete-emptydir-data}
 */
record Drain(Target nodes, boolean force, boolean deleteEmptyDirData) implements Step {
    private static final Form FORM = Target.NODES
            .field("force", Types.BOOLEAN, false, "As --force: go on even if a pod has no controller.")
            .field(
                    "deleteEmptyDirData",
                    Types.BOOLEAN,
                    false,
                    "As --delete-emptydir-data: go on even if a pod has an emptyDir.");

    static final StepKind KIND = new StepKind(
            "drain",
            "As kubectl drain --ignore-daemonsets, which tries a refused eviction again every 5 s.",
            Types.NAME.or(FORM),
            Drain::read);

    static Step read(Input input) {
        Target nodes = Target.nodes(input, FORM);
        return input.isObject()
                ? new Drain(
                        nodes,
                        input.get("force").bool(false),
                        input.get("deleteEmptyDirData").bool(false))
                : new Drain(nodes, false, false);
    }

    @Override
    public void verify(Roster roster) {
        nodes.verify(roster);
    }

    @Override
    public void run(Stage stage) {
        List<String> names = stage.find(nodes, "").stream().map(ApiObject::name).toList();
        NodeDrain drain = new NodeDrain(names, (node, leaving) -> mayEmpty(node, leaving, stage), stage::warn);
        drain.start(stage.server(), stage.context());
        stage.atEnd().accept(() -> drain.obstacle().ifPresent(why -> stage.warn("did not finish with " + why)));
    }

    private boolean mayEmpty(String node, List<Pod> leaving, Stage stage) {
        List<String> objections = objectionsTo(leaving);
        if (!objections.isEmpty()) {
            stage.warn("node " + node + " stays cordoned, and none of its pods is evicted: as kubectl, it refuses "
                    + String.join(", and ", objections));
        }
        return objections.isEmpty();
    }

    /** What would be lost for good, and has not been allowed. */
    private List<String> objectionsTo(List<Pod> leaving) {
        List<String> objections = new ArrayList<>();
        if (!force) {
            named(leaving, pod -> pod.meta().controller() == null)
                    .ifPresent(pods -> objections.add("pods without a controller (" + pods + ") unless force is true"));
        }
        if (!deleteEmptyDirData) {
            named(leaving, pod -> pod.spec().volumes().stream().anyMatch(volume -> volume.has("emptyDir")))
                    .ifPresent(pods ->
                            objections.add("pods with an emptyDir (" + pods + ") unless deleteEmptyDirData is true"));
        }
        return objections;
    }

    /** A finished pod has nothing left to lose. */
    private static Optional<String> named(List<Pod> pods, Predicate<Pod> loses) {
        List<String> names = pods.stream()
                .filter(pod -> !pod.isFinished() && loses.test(pod))
                .map(pod -> pod.key().toString())
                .toList();
        return names.isEmpty() ? Optional.empty() : Optional.of(Stage.listed(names));
    }
}
