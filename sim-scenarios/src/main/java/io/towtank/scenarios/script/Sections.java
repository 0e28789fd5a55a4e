package io.towtank.scenarios.script;

import io.towtank.core.SimulationBuilder;
import io.towtank.core.actor.Extension;
import io.towtank.core.actor.FeatureGates;
import io.towtank.core.actor.Latencies;
import io.towtank.core.diagnostic.Assumption;
import io.towtank.core.engine.Latency;
import io.towtank.core.engine.Timing;
import io.towtank.core.kubelet.Behaviour;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Times;
import io.towtank.plugins.autoscaler.AutoscalerSettings;
import io.towtank.plugins.controllers.ControllerSettings;
import io.towtank.plugins.descheduler.DeschedulerSettings;
import io.towtank.scenarios.traces.NodeTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** The fields of a Scenario's spec that set the simulation up. Each is read once, and then serves every run. */
final class Sections {
    /** What a section does to the builder of each run. */
    interface Section extends Consumer<SimulationBuilder> {}

    static final Map<String, Function<Input, Section>> READERS = Map.ofEntries(
            Map.entry("assume", Sections::assume),
            Map.entry("autoscaler", input -> with(AutoscalerSettings.of(input))),
            Map.entry("behaviours", input -> each(input, Behaviour::of)),
            Map.entry("components", Sections::components),
            Map.entry("controllers", input -> with(ControllerSettings.of(input))),
            Map.entry("descheduler", input -> with(DeschedulerSettings.of(input))),
            Map.entry("featureGates", input -> with(FeatureGates.of(input))),
            Map.entry("nodeGroups", input -> each(input, NodeGroup::of)),
            Map.entry("nodes", Sections::nodes),
            Map.entry("startTime", Sections::startTime),
            Map.entry("timing", Sections::timing));

    private Sections() {}

    private static Section with(Extension... extensions) {
        return builder -> builder.with(extensions);
    }

    private static Section each(Input list, Function<Input, Extension> reader) {
        return with(list.elements().stream().map(reader).toArray(Extension[]::new));
    }

    private static Section nodes(Input list) {
        List<NodeTable> tables = list.elements().stream().map(NodeTable::of).toList();
        return builder -> tables.forEach(table -> builder.addDocuments(table.nodes()));
    }

    private static Section assume(Input list) {
        String[] gaps = list.elements().stream()
                .map(gap -> gap.parsed(() -> new Assumption(gap.string())).text())
                .toArray(String[]::new);
        return builder -> builder.assume(gaps);
    }

    private static Section components(Input input) {
        String[] names = input.strings().toArray(String[]::new);
        return builder -> builder.components(names);
    }

    private static Section startTime(Input input) {
        // YAML's own timestamps may have a blank for the T, and tools that rewrite a file make them so.
        long time = input.parsed(() -> Times.parse(input.string().replaceFirst("^([\\d-]{10}) ", "$1T")));
        if (time < 0) {
            throw input.error("must not be before 1970");
        }
        Instant start = Times.toInstant(time);
        return builder -> builder.startTime(start);
    }

    private static Section timing(Input input) {
        List<String> known = new ArrayList<>(List.of("preset"));
        Latencies.all().forEach(latency -> known.add(latency.name()));
        input.only("latency", known);
        String preset = input.get("preset").or("", word -> word.oneOf("preset", List.of("realistic", "instant")));
        Timing timing = preset.equals("instant") ? Timing.instant() : Timing.realistic();
        for (Latency latency : Latencies.all()) {
            if (input.has(latency.name())) {
                timing = timing.with(latency, input.get(latency.name()).range());
            }
        }
        Timing chosen = timing;
        return builder -> builder.timing(chosen);
    }
}
