package io.towtank.scenarios.script;

import io.towtank.core.SimulationBuilder;
import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Fields;
import io.towtank.core.text.Words;
import io.towtank.scenarios.traces.Arrivals;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;

/** A Scenario document, read and checked as far as it can be without a cluster. */
public final class Script {
    private static final int MOST_STEPS = 100_000;
    private static final int MOST_CHECKS = 10_000;

    private final Input spec;
    private final String name;
    private final String description;
    private final long seed;
    private final boolean hunts;
    private final OptionalLong duration;
    private final List<Sections.Section> sections = new ArrayList<>();
    final Arrivals arrivals;
    final List<Cue> cues;
    final List<PlacedCheck> invariants;

    private Script(Input document) {
        document.only("apiVersion", "kind", "metadata", "spec");
        List<String> known = new ArrayList<>(Sections.READERS.keySet());
        known.addAll(List.of("description", "seed", "hunt", "duration", "include", "arrivals", "steps", "invariants"));
        spec = document.get("spec").only("field", known);
        name = nameIn(document.get("metadata"));
        description = spec.get("description").string("").strip();
        seed = spec.get("seed").or(1L, Input::number);
        hunts = spec.get("hunt").bool(false);
        duration = spec.get("duration").or(OptionalLong.empty(), span -> OptionalLong.of(span.duration()));
        spec.entries().forEach((key, input) -> {
            Function<Input, Sections.Section> reader = Sections.READERS.get(key);
            if (reader != null) {
                sections.add(reader.apply(input));
            }
        });
        arrivals = new Arrivals(spec.get("arrivals"));
        cues = limited(spec.get("steps"), MOST_STEPS).stream().map(Cue::read).toList();
        invariants = limited(spec.get("invariants"), MOST_CHECKS).stream()
                .map(PlacedCheck::standing)
                .toList();
        long checks = invariants.size()
                + cues.stream()
                        .filter(cue -> cue.moment() instanceof Cue.When || cue.deed() instanceof Cue.Expect)
                        .count();
        if (checks > MOST_CHECKS) {
            throw spec.error("has " + checks + " checks; the limit is " + MOST_CHECKS);
        }
        duration.ifPresent(this::refuseChecksAfter);
    }

    /** Reads the one Scenario among the documents. Without one, there are no steps and no checks. */
    public static Script of(List<Document> documents) {
        return new Script(ScenarioDocument.find(documents)
                .map(Document::input)
                .orElseGet(() -> Input.of(Fields.EMPTY, "scenario")));
    }

    /** A namespace is refused, as it would look like the default of steps and checks. */
    private static String nameIn(Input metadata) {
        metadata.only("name", "labels", "annotations");
        for (String map : List.of("labels", "annotations")) {
            metadata.get(map).entries().values().forEach(Input::string);
        }
        return metadata.get("name").string("");
    }

    private static List<Input> limited(Input list, int most) {
        List<Input> elements = list.elements();
        if (elements.size() > most) {
            throw list.error("has " + elements.size() + " items; the limit is " + most);
        }
        return elements;
    }

    /** A check that is never asked would pass unseen. */
    private void refuseChecksAfter(long end) {
        String late = "is after the end of the run, at " + Durations.format(end);
        for (Cue cue : cues) {
            if (cue.deed() instanceof Cue.Expect
                    && cue.moment() instanceof Cue.At at
                    && at.time().max() > end) {
                throw cue.input().get("at").error(late);
            }
        }
        for (PlacedCheck invariant : invariants) {
            if (invariant.from() > end) {
                throw new BadInputException(invariant.position(), "the invariant's start " + late);
            }
        }
    }

    /** Empty when the document gives none. */
    public String name() {
        return name;
    }

    public String description() {
        return description;
    }

    public long seed() {
        return seed;
    }

    public boolean hunts() {
        return hunts;
    }

    /** In nanoseconds. */
    public OptionalLong duration() {
        return duration;
    }

    public void configure(SimulationBuilder builder) {
        sections.forEach(section -> section.accept(builder));
    }

    /** Builds the simulation, and arms the steps and checks in it. */
    public Director direct(SimulationBuilder builder) {
        try {
            return new Director(this, builder.build());
        } catch (BadInputException problem) {
            // Only the builder knows the components, but only the document knows where they stand.
            for (Input component : spec.get("components").elements()) {
                if (problem.position() == null
                        && problem.problem().startsWith(Words.unknown("component", component.string(), List.of()))) {
                    throw component.error(problem.problem());
                }
            }
            throw problem;
        }
    }
}
