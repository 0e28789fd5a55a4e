package io.towtank.scenarios.script;

import io.towtank.core.SimulationBuilder;
import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Fields;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.scenarios.checks.Checks;
import io.towtank.scenarios.traces.Arrivals;
import io.towtank.scenarios.traces.TimeZero;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** A Scenario document, read and checked as far as it can be without a cluster. */
public final class Script {
    private static final int MOST_STEPS = 100_000;
    private static final int MOST_CHECKS = 100_000;

    static final Form FORM = Form.EMPTY
            .field("description", Types.TEXT, "For people. `towtank list` shows its first sentence.")
            .field("seed", Types.INTEGER, 1, "Decides every draw of the run.")
            .field(
                    "hunt",
                    Types.BOOLEAN,
                    false,
                    "Whether seeds are read in the hunting mode, which holds deliveries back to provoke races.")
            .field(
                    "duration",
                    Types.DURATION,
                    "How long it runs. The default is past the last step, until the cluster has settled.")
            .field("include", Types.TEXT.list(), "Files and folders of more documents, relative to this file.")
            .field(
                    "arrivals",
                    Arrivals.TYPE,
                    "Bare pods that come over time: drawn from the seed, or from the rows of a CSV file.")
            .field("steps", Cue.FORM.list(), "What happens. Steps of equal times run in file order.")
            .field("invariants", Checks.TYPE.list(), "Checks that must hold after every single change.");

    private final Input spec;
    private final String name;
    private final String description;
    private final long seed;
    private final boolean hunts;
    private final OptionalLong duration;
    private final Sections sections;
    final Arrivals arrivals;
    final TimeZero timeZero;
    final List<Cue> cues;
    final List<PlacedCheck> invariants;

    private Script(Input document) {
        ScenarioDocument.form(Types.OBJECT).check(document);
        spec = document.get("spec");
        name = nameIn(document.get("metadata"));
        description = spec.get("description").string("").strip();
        seed = spec.get("seed").or(1L, Input::number);
        hunts = spec.get("hunt").bool(false);
        duration = spec.get("duration").or(OptionalLong.empty(), span -> OptionalLong.of(span.duration()));
        arrivals = new Arrivals(spec.get("arrivals"));
        timeZero = new TimeZero(arrivals, spec.get("signals"), duration);
        sections = new Sections(spec, FORM.names(), timeZero);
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
        ScenarioDocument.METADATA.check(metadata);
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

    boolean waitsForRest() {
        return cues.stream().anyMatch(cue -> cue.moment() instanceof Cue.AtRest);
    }

    public void configure(SimulationBuilder builder) {
        timeZero.date().ifPresent(builder::defaultStartTime);
        sections.applyTo(builder);
    }

    /** The date at which the CSV files begin, unless a {@code startTime} moves them. */
    Optional<Instant> traceStart() {
        return spec.has("startTime") ? Optional.empty() : timeZero.date();
    }

    /** Builds the simulation, and arms the steps and checks in it. */
    public Director direct(SimulationBuilder builder) {
        sections.complete(builder);
        return new Director(this, builder.build());
    }
}
