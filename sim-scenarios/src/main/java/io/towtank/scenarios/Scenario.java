package io.towtank.scenarios;

import io.towtank.core.Manifests;
import io.towtank.core.Simulation;
import io.towtank.core.SimulationBuilder;
import io.towtank.core.actor.Actor;
import io.towtank.core.actor.Extension;
import io.towtank.core.engine.loop.Holds;
import io.towtank.core.engine.loop.Hunt;
import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Position;
import io.towtank.core.scheduler.Decision;
import io.towtank.core.scheduler.DecisionListener;
import io.towtank.core.text.Words;
import io.towtank.scenarios.script.Additions;
import io.towtank.scenarios.script.Bundle;
import io.towtank.scenarios.script.CommandOption;
import io.towtank.scenarios.script.Director;
import io.towtank.scenarios.script.Includes;
import io.towtank.scenarios.script.Layers;
import io.towtank.scenarios.script.ScenarioDocument;
import io.towtank.scenarios.script.ScenarioSchema;
import io.towtank.scenarios.script.Script;
import io.towtank.scenarios.script.Setting;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A cluster, what happens to it, and what must hold. It is immutable: read it once, and play it for any number of seeds
 * on any number of threads. What is wrong in it is refused with a {@link BadInputException} that names the place.
 *
 * <pre>{@code Result result = Scenario.load(Path.of("outage.yaml")).play(7);}</pre>
 */
public final class Scenario {
    private final Origin origin;
    private final List<Document> documents;
    private final List<Document> objects;
    private final Script script;
    private final Consumer<SimulationBuilder> settings;
    private final Mode mode;

    private record Mode(boolean explains, boolean hunts) {}

    private Scenario(Origin origin, List<Document> documents, Consumer<SimulationBuilder> settings, Mode mode) {
        this.origin = origin;
        this.documents = List.copyOf(documents);
        this.objects =
                documents.stream().filter(each -> !ScenarioDocument.is(each)).toList();
        this.script = Script.of(documents);
        this.settings = settings;
        this.mode = mode;
    }

    /** Reads a YAML or JSON file, or a folder of them. */
    public static Scenario load(Path fileOrFolder) {
        return of(Origin.argument(fileOrFolder.toString()), Manifests.read(fileOrFolder), List.of(fileOrFolder));
    }

    /** Reads a stream to its end. Messages call it by that name, and it includes relative to the working folder. */
    public static Scenario read(InputStream in, String name) {
        return of(Manifests.read(in, name), name);
    }

    /** Reads a YAML or JSON text, which messages call {@code scenario}. */
    public static Scenario parse(String text) {
        return of(Manifests.parse(text, "scenario"), "scenario");
    }

    /** A scenario of these documents, which messages call by that name. */
    public static Scenario of(List<Document> documents, String name) {
        return of(Origin.unnamed(name), documents, List.of());
    }

    /** One of the {@link #bundledNames()}. */
    public static Scenario bundled(String name) {
        List<Document> documents = Bundle.read(name)
                .orElseThrow(() -> new BadInputException(Words.unknown("bundled scenario", name, bundledNames())));
        return of(Origin.argument(name), documents, List.of());
    }

    /** The names of the scenarios that come with Towtank, sorted. */
    public static List<String> bundledNames() {
        return Bundle.names();
    }

    /** The JSON Schema of a scenario's file, with the sections of these extensions too. */
    public static String schema(Extension... extensions) {
        return Json.text(ScenarioSchema.of(extensions)) + "\n";
    }

    private static Scenario of(Origin origin, List<Document> documents, List<Path> read) {
        if (documents.isEmpty()) {
            throw new BadInputException(Position.of(origin.file()), "holds no Kubernetes object and no Scenario");
        }
        return new Scenario(origin, Includes.resolve(documents, read), builder -> {}, new Mode(false, false));
    }

    /** This scenario with the documents of another file or folder after its own. A Scenario among them is laid over it. */
    public Scenario with(Path fileOrFolder) {
        List<Document> all =
                Layers.joined(documents, Includes.resolve(Manifests.read(fileOrFolder), List.of(fileOrFolder)));
        return new Scenario(origin.with(List.of("--with", fileOrFolder.toString())), all, settings, mode);
    }

    /** This scenario with more documents after its own. */
    public Scenario with(List<Document> more) {
        return withOnly(Layers.joined(documents, Includes.resolve(more, List.of())));
    }

    /** This scenario with a last step that applies a change, once the other steps are done and the cluster is at rest. */
    public Scenario withChange(ManifestChange change) {
        return new Scenario(
                change.arguments().isEmpty() ? origin.beyondReplay() : origin.with(change.arguments()),
                change.applied().appliedTo(documents),
                settings,
                mode);
    }

    /**
     * This scenario with one value changed, as in {@code nodeGroups[name=pool].size=5} for its {@code spec}, or
     * {@code deployment/web:spec.replicas=4} for an object.
     */
    public Scenario withValue(String assignment) {
        List<Setting> values = Setting.parse(assignment);
        if (values.size() > 1) {
            throw new BadInputException(
                    Position.of(assignment), "has several values; compare them with --vary, or write a list as [A,B]");
        }
        return new Scenario(
                origin.with(List.of(Setting.SET, assignment)), values.get(0).applyTo(documents), settings, mode);
    }

    /** This scenario with components, plugins or settings of your own. Every run shares them. */
    public Scenario with(Extension... extensions) {
        List<Extension> added = List.of(extensions);
        return withSettings(builder -> added.forEach(builder::with));
    }

    /** This scenario with an actor of your own, which is started in every run. */
    public Scenario withActor(String name, Actor actor) {
        return withSettings(builder -> builder.withActor(name, actor));
    }

    /**
     * This scenario with a last word on the builder of each run, for timing, say, or the journal's limit. A run is
     * refused with an {@code IllegalStateException} if they change its seed or its hunting mode.
     */
    public Scenario withSettings(Consumer<SimulationBuilder> more) {
        Origin changed = more instanceof CommandOption option ? origin.with(option.arguments()) : origin.beyondReplay();
        return new Scenario(changed, documents, settings.andThen(more), mode);
    }

    /** This scenario with these in place of all its {@link #documents()}. What was added in code stays. */
    public Scenario withOnly(List<Document> others) {
        return new Scenario(origin.beyondReplay(), Includes.resolve(others, List.of()), settings, mode);
    }

    /** This scenario, keeping every scheduling attempt for {@link Result#decisions()}. The runs stay the same. */
    public Scenario withDecisions() {
        return new Scenario(origin, documents, settings, new Mode(true, mode.hunts()));
    }

    /** This scenario, reading its seeds in the {@linkplain SimulationBuilder#hunt hunting mode}. */
    public Scenario withHunting() {
        return isHunting()
                ? this
                : new Scenario(origin.with(List.of("--hunt")), documents, settings, new Mode(mode.explains(), true));
    }

    /** Whether it was made {@link #withHunting()}, or says {@code hunt: true} itself. */
    public boolean isHunting() {
        return mode.hunts() || script.hunts();
    }

    /** This scenario with one more invariant: a check in YAML, or a ready-made one such as {@code no-rejections}. */
    public Scenario withInvariant(String invariant) {
        return new Scenario(
                origin.with(List.of(Additions.INVARIANT, invariant)),
                Additions.withInvariant(documents, invariant),
                settings,
                mode);
    }

    /** This scenario with one more entry under {@code assume}: a gap's code, or {@code KIND/NAME}. */
    public Scenario withAssumption(String gap) {
        return new Scenario(
                origin.with(List.of(Additions.ASSUME, gap)), Additions.withAssumption(documents, gap), settings, mode);
    }

    /** Where it was read from: a path, or the name of a bundled scenario or a stream. */
    public String file() {
        return origin.file();
    }

    /** The name in its metadata, or else that of its file without the ending. */
    public String name() {
        return script.name().isEmpty() ? origin.baseName() : script.name();
    }

    /** Its line for people, or an empty text. */
    public String description() {
        return script.description();
    }

    /** The seed that it gives itself, or 1. */
    public long seed() {
        return script.seed();
    }

    /** How long it runs; empty if it runs until the cluster has settled. */
    public Optional<Duration> duration() {
        return script.duration().stream().mapToObj(Duration::ofNanos).findFirst();
    }

    /** All its documents in order, with the included ones in place of {@code include}. */
    public List<Document> documents() {
        return documents;
    }

    /** The shell command that plays that seed; empty for a scenario that was made or changed in code. */
    public Optional<String> replayCommand(long seed) {
        return command("run", seed);
    }

    /** As {@link #replayCommand}, for another verb of the command, such as {@code survive}. */
    public Optional<String> command(String verb, long seed) {
        return origin.command(verb, seed);
    }

    /** Plays it to the end, with its own seed. */
    public Result play() {
        return play(seed());
    }

    /** Plays it to the end, with that seed. */
    public Result play(long seed) {
        return start(seed).finish();
    }

    /** Builds the cluster of time 0, with the steps and checks armed. No time passes. */
    public Play start(long seed) {
        SimulationBuilder builder =
                Simulation.builder().seed(seed).hunt(isHunting()).addDocuments(objects);
        script.configure(builder);
        settings.accept(builder);
        List<Decision> decisions = new ArrayList<>();
        if (mode.explains()) {
            builder.with((DecisionListener) decisions::add);
        }
        try {
            Director director = script.direct(builder);
            requireDraws(director.simulation(), seed);
            return new Play(this, director, mode.explains() ? decisions : null);
        } catch (BadInputException problem) {
            throw problem.at(Position.of(file()));
        }
    }

    /** A sweep counts on these two: its runs must differ, and a hunt must not pass for a likelihood. */
    private void requireDraws(Simulation built, long seed) {
        if (built.seed() != seed) {
            throw new IllegalStateException(
                    "settings must not set the seed: give it to play or start, or to a @SimulationTest as its seeds");
        }
        if (built.service(Holds.class) instanceof Hunt != isHunting()) {
            throw new IllegalStateException(
                    "settings must not set the hunting mode: ask the scenario or the @SimulationTest for it");
        }
    }
}
