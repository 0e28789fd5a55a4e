package io.towtank.plugins.controllers;

import io.towtank.core.actor.Extension;
import io.towtank.core.actor.Section;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Taint;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.core.schema.ValueType;
import io.towtank.plugins.controllers.node.TaintRule;
import io.towtank.plugins.shared.Settings;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * How kube-controller-manager is run. Of several settings that are given, the last replaces the others.
 *
 * <pre>{@code Simulation.builder().with(ControllerSettings.of(Map.of("node-monitor-grace-period", "20s")))}</pre>
 */
public final class ControllerSettings implements Extension {
    static final Section SECTION = new Section(
            "controllers",
            "Settings of kube-controller-manager.",
            setup -> form(ControllerManager.flagsType(setup)),
            input -> List.of(of(input)));

    private final Input flags;
    private final List<TaintRule> conditionTaints;

    private ControllerSettings(Input flags, List<TaintRule> conditionTaints) {
        this.flags = flags;
        this.conditionTaints = conditionTaints;
    }

    private static Form form(ValueType flags) {
        return Form.EMPTY
                .field("flags", flags, "Its flags, by their own names and without the dashes in front.")
                .field("conditionTaints", TaintRule.FORM.list(), "Rules that turn a node's condition into a taint.");
    }

    /** Every flag at its default. */
    public static ControllerSettings defaults() {
        return of(Map.of());
    }

    /** Its flags, by their own names and without the dashes in front. They are checked when the simulation is built. */
    public static ControllerSettings of(Map<String, ?> flags) {
        return new ControllerSettings(Settings.flags(flags, "controller flags"), List.of());
    }

    /** Reads a scenario's {@code controllers}. */
    public static ControllerSettings of(Input section) {
        form(Types.OBJECT).check(section);
        List<Input> rules = section.get("conditionTaints").elements();
        return new ControllerSettings(
                section.get("flags"), rules.stream().map(TaintRule::read).toList());
    }

    /**
     * These settings with a rule that turns a node condition into a taint, as the tools that go with the node problem
     * detector do. The rule owns the taint's key and effect: a node has it while it has the condition, and loses it
     * otherwise.
     *
     * @param condition the condition's type, such as {@code KernelDeadlock}
     * @param status {@code True}, {@code False} or {@code Unknown}
     * @throws io.towtank.core.model.BadInputException for another status, or a taint that the node controller evicts by
     */
    public ControllerSettings withConditionTaint(String condition, String status, Taint taint) {
        Stream<TaintRule> rule = Stream.of(TaintRule.checked(condition, status, taint));
        return new ControllerSettings(
                flags, Stream.concat(conditionTaints.stream(), rule).toList());
    }

    Input flags() {
        return flags;
    }

    List<TaintRule> conditionTaints() {
        return conditionTaints;
    }
}
