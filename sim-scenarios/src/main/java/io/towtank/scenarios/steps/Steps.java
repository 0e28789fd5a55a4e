package io.towtank.scenarios.steps;

import io.towtank.core.manifest.Input;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** Every kind of step, by its key. */
public final class Steps {
    private static final Map<String, Function<Input, Step>> READERS = Map.ofEntries(
            Map.entry("addStaticPod", AddStaticPod::read),
            Map.entry("apply", Apply::read),
            Map.entry("behaviours", AddBehaviours::read),
            Map.entry("delete", Delete::read),
            Map.entry("drain", Drain::read),
            Map.entry("evict", Evict::read),
            Map.entry("failNode", SwitchNode::fail),
            Map.entry("patch", Patch::read),
            Map.entry("recoverNode", SwitchNode::recover),
            Map.entry("removeStaticPod", RemoveStaticPod::read),
            Map.entry("restart", Restart::read),
            Map.entry("scale", Scale::read),
            Map.entry("setCondition", SetCondition::read),
            Map.entry("startComponent", SwitchComponent::start),
            Map.entry("stockout", BeginStockout::read),
            Map.entry("stopComponent", SwitchComponent::stop));

    private Steps() {}

    public static List<String> names() {
        return READERS.keySet().stream().sorted().toList();
    }

    /** Reads what stands under one of the {@link #names()}. */
    public static Step read(String name, Input action) {
        if (!action.isPresent()) {
            throw action.error("is empty");
        }
        return Objects.requireNonNull(READERS.get(name)).apply(action);
    }
}
