package io.towtank.scenarios.steps;

import io.towtank.core.manifest.Input;
import io.towtank.core.schema.Form;
import java.util.List;

/** Every kind of step, by its key. */
public final class Steps {
    private static final List<StepKind> KINDS = List.of(
            AddBehaviours.KIND,
            AddStaticPod.KIND,
            Apply.KIND,
            BeginStockout.KIND,
            Delete.KIND,
            Drain.KIND,
            Evict.KIND,
            InterruptNode.KIND,
            Patch.KIND,
            RebootNode.KIND,
            RemoveStaticPod.KIND,
            ReplaceNodes.KIND,
            Resize.KIND,
            Restart.KIND,
            RollOut.KIND,
            Scale.KIND,
            SetCondition.KIND,
            SteerRollout.ABORT,
            SteerRollout.PROMOTE,
            SteerRollout.RETRY,
            SwitchComponent.START,
            SwitchComponent.STOP,
            SwitchZone.FAIL,
            SwitchZone.RECOVER,
            SwitchNode.FAIL,
            SwitchNode.RECOVER,
            SwitchNode.SHUT_DOWN);

    private Steps() {}

    /** A field for each kind of step. */
    public static Form form() {
        Form form = Form.EMPTY;
        for (StepKind kind : KINDS) {
            form = form.field(kind.name(), kind.type(), kind.description());
        }
        return form;
    }

    /** Reads what stands under one of the fields of the {@link #form()}. */
    public static Step read(String name, Input action) {
        if (!action.isPresent()) {
            throw action.error("is empty");
        }
        return KINDS.stream()
                .filter(kind -> kind.name().equals(name))
                .findFirst()
                .orElseThrow()
                .reader()
                .apply(action);
    }
}
