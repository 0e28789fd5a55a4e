package io.towtank.scenarios.script;

import io.towtank.core.Simulation;
import io.towtank.core.SimulationBuilder;
import io.towtank.core.actor.Extension;
import io.towtank.core.actor.FeatureGates;
import io.towtank.core.actor.Latencies;
import io.towtank.core.actor.Release;
import io.towtank.core.actor.Section;
import io.towtank.core.diagnostic.Assumption;
import io.towtank.core.engine.Latency;
import io.towtank.core.engine.Range;
import io.towtank.core.engine.Timing;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Times;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.core.text.Words;
import io.towtank.scenarios.traces.NodeTable;
import io.towtank.scenarios.traces.SignalTable;
import io.towtank.scenarios.traces.TimeZero;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The fields of a Scenario's spec that set the simulation up. Each is read once, and then serves every run. */
final class Sections {
    private static final Form TIMING = timingForm();

    /** The fields that belong to no component. */
    static final Form FORM = Form.EMPTY
            .field(
                    "assume",
                    Types.text(Assumption.SYNTAX, "a gap's code, or KIND/NAME").list(),
                    "Gaps that are to bear on nothing, each as its code, or its object as KIND/NAME.")
            .field(
                    "components",
                    Types.COMPONENT.list(),
                    "The components that run from time 0. By default, all but those that need settings. The API server always acts.")
            .field("featureGates", FeatureGates.FORM, "Switches for what no release of Kubernetes has.")
            .field(
                    "kubernetes",
                    Types.text("1\\.3[3-7]", "a release from 1.33 to 1.37")
                            .or(Types.NUMBER.with("minimum", 1.33, "maximum", 1.37)),
                    "The release whose defaults apply. The default is that of the nodes' `kubeletVersion`, or else 1.34.")
            .field("nodes", NodeTable.FORM.list(), "CSV files with a node in each row.")
            .field(
                    "signals",
                    SignalTable.TYPE,
                    "Values over time, which HorizontalPodAutoscalers and KEDA's triggers read by name.")
            .field(
                    "startTime",
                    Types.text(
                            "\\d{4}-\\d\\d-\\d\\d[Tt ]\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?([Zz]|[+-]\\d\\d:\\d\\d)",
                            "a time such as 2025-01-01T00:00:00Z"),
                    "The wall clock at time 0. The default is a dump's last creation or heartbeat, or else the first date of the CSV files, or else 2025-01-01T00:00:00Z.")
            .field(
                    "timing",
                    TIMING,
                    "Latencies: each a value, or a range that the seed draws from. The defaults are those of `realistic`.");

    private final Input spec;
    private final List<String> known = new ArrayList<>();
    private final List<Consumer<SimulationBuilder>> settings = new ArrayList<>();

    /** A field that is unknown, and no slip for a known one, may be the section of a component that code adds later. */
    Sections(Input spec, List<String> otherFields, TimeZero zero) {
        this.spec = spec;
        List<Section> onClassPath = Simulation.builder().sections();
        known.addAll(otherFields);
        known.addAll(FORM.names());
        onClassPath.forEach(section -> known.add(section.name()));
        spec.entries().forEach((name, input) -> {
            if (!known.contains(name) && Words.nearest(name, known) != null) {
                throw input.error(Words.unknown("field", name, known));
            }
        });
        for (Section section : onClassPath) {
            if (spec.has(section.name())) {
                settings.add(read(section));
            }
        }
        for (String name : FORM.names()) {
            if (spec.has(name)) {
                settings.add(read(name, spec.get(name), zero));
            }
        }
    }

    void applyTo(SimulationBuilder builder) {
        settings.forEach(setting -> setting.accept(builder));
    }

    /** Reads what needs the components that code has given to the builder, and refuses what is still unknown. */
    void complete(SimulationBuilder builder) {
        if (!known.containsAll(spec.fields().keys())) {
            List<Section> added = builder.sections().stream()
                    .filter(section -> !known.contains(section.name()))
                    .toList();
            spec.only(
                    "field",
                    Stream.concat(known.stream(), added.stream().map(Section::name))
                            .toList());
            added.stream()
                    .filter(section -> spec.has(section.name()))
                    .forEach(section -> read(section).accept(builder));
        }
        spec.get("components").elements().forEach(name -> name.oneOf("component", builder.componentNames()));
    }

    private Consumer<SimulationBuilder> read(Section section) {
        Extension[] extensions =
                section.reader().apply(spec.get(section.name())).toArray(Extension[]::new);
        return builder -> builder.with(extensions);
    }

    private static Consumer<SimulationBuilder> read(String name, Input input, TimeZero zero) {
        return switch (name) {
            case "assume" -> setting(assumptions(input), SimulationBuilder::assume);
            case "components" -> setting(input.strings().toArray(String[]::new), SimulationBuilder::components);
            case "featureGates" -> setting(FeatureGates.of(input), SimulationBuilder::with);
            case "nodes" ->
                setting(
                        input.elements().stream()
                                .flatMap(table -> NodeTable.of(table).nodes().stream())
                                .toList(),
                        SimulationBuilder::addDocuments);
            case "kubernetes" -> setting(input.parsed(() -> Release.of(input.text())), SimulationBuilder::with);
            case "signals" -> setting(SignalTable.read(input, zero).toArray(Extension[]::new), SimulationBuilder::with);
            case "startTime" -> setting(startTime(input), SimulationBuilder::startTime);
            case "timing" -> setting(timing(input), SimulationBuilder::timing);
            default -> throw new IllegalArgumentException(name);
        };
    }

    private static <T> Consumer<SimulationBuilder> setting(T value, BiConsumer<SimulationBuilder, T> setter) {
        return builder -> setter.accept(builder, value);
    }

    private static String[] assumptions(Input list) {
        return list.elements().stream()
                .map(gap -> gap.parsed(() -> new Assumption(gap.string())).text())
                .toArray(String[]::new);
    }

    private static Instant startTime(Input input) {
        // YAML's own timestamps may have a blank for the T, and tools that rewrite a file make them so.
        long time = input.parsed(() -> Times.parse(input.string().replaceFirst("^([\\d-]{10}) ", "$1T")));
        if (time < 0) {
            throw input.error("must not be before 1970");
        }
        return Times.toInstant(time);
    }

    private static Form timingForm() {
        Form form = Form.EMPTY.field(
                "preset",
                Types.oneOf("realistic", "instant"),
                "realistic",
                "`instant` has no latency anywhere; timers such as back-off and grace periods still hold.");
        for (Latency latency : Latencies.all()) {
            Range range = latency.realistic();
            form = form.field(
                    latency.name(),
                    Types.RANGE,
                    Durations.format(range.min()) + ".." + Durations.format(range.max()),
                    latency.description());
        }
        return form;
    }

    private static Timing timing(Input input) {
        input.only("latency", TIMING.names());
        String preset = input.get("preset").or("", word -> word.oneOf("preset", List.of("realistic", "instant")));
        Timing timing = preset.equals("instant") ? Timing.instant() : Timing.realistic();
        for (Latency latency : Latencies.all()) {
            if (input.has(latency.name())) {
                timing = timing.with(latency, input.get(latency.name()).range());
            }
        }
        return timing;
    }
}
