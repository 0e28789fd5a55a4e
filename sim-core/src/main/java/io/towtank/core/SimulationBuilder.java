package io.towtank.core;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.towtank.core.actor.Actor;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Component;
import io.towtank.core.actor.Extension;
import io.towtank.core.actor.Release;
import io.towtank.core.actor.Section;
import io.towtank.core.actor.runtime.RunningActor;
import io.towtank.core.actor.runtime.Shared;
import io.towtank.core.api.admission.Admission;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.api.server.Kubectl;
import io.towtank.core.availability.ledger.Ledger;
import io.towtank.core.diagnostic.Assumption;
import io.towtank.core.dump.DumpRelease;
import io.towtank.core.dump.DumpTime;
import io.towtank.core.engine.Timing;
import io.towtank.core.gaps.GapScanner;
import io.towtank.core.manifest.Document;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Times;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes the cluster of time 0. One builder can build many simulations, as for several seeds. */
public final class SimulationBuilder {
    private static final Instant DEFAULT_START = Instant.ofEpochSecond(1_735_689_600);

    private final List<Document> documents = new ArrayList<>();
    private final List<Extension> extensions = new ArrayList<>();
    private final Map<String, Actor> actors = new LinkedHashMap<>();
    private final List<Assumption> assumptions = new ArrayList<>();
    private long seed = 1;
    private @Nullable Instant startTime;
    private Instant defaultStart = DEFAULT_START;
    private Timing timing = Timing.realistic();
    private @Nullable List<String> components;
    private boolean hunting;
    private int journalLimit = 200_000;

    SimulationBuilder() {}

    /** Decides every draw of the run. The default is 1. */
    public SimulationBuilder seed(long value) {
        seed = value;
        return this;
    }

    /** The wall clock at time 0. The default is the start of 2025, or a dump's last creation or heartbeat. */
    public SimulationBuilder startTime(Instant value) {
        startTime = value;
        return this;
    }

    /** The time 0 of a run that has no {@link #startTime}, and is not of a dump. */
    public SimulationBuilder defaultStartTime(Instant value) {
        defaultStart = value;
        return this;
    }

    /** The default is {@link Timing#realistic()}. */
    public SimulationBuilder timing(Timing value) {
        timing = value;
        return this;
    }

    /**
     * Whether the seed also holds back a few watch deliveries and calls, each for 25 ms to 3.2 s, to bring out rare
     * orders. Every watch and connection stays in order. The default is not to.
     */
    public SimulationBuilder hunt(boolean value) {
        hunting = value;
        return this;
    }

    /**
     * Which components run from time 0, beside those that their settings turn on, as the autoscaler's do. The default is
     * {@code scheduler}, {@code kubelet}, {@code controllers} and any of your own.
     */
    public SimulationBuilder components(String... names) {
        components = List.of(names);
        return this;
    }

    /** How many of the latest journal entries, and of the latest events, are retained. The default is 200,000. */
    public SimulationBuilder journalLimit(int entries) {
        if (entries < 1) {
            throw new IllegalArgumentException("the journal must retain at least one entry");
        }
        journalLimit = entries;
        return this;
    }

    /** Lets these gaps bear on nothing. Each is a gap's code, {@code KIND/NAME} or {@code NAMESPACE/KIND/NAME}. */
    public SimulationBuilder assume(String... gaps) {
        Stream.of(gaps).map(Assumption::new).forEach(assumptions::add);
        return this;
    }

    /** Adds copies of these objects. */
    public SimulationBuilder add(HasMetadata... objects) {
        return add(List.of(objects));
    }

    /** Adds copies of these objects. */
    public SimulationBuilder add(List<? extends HasMetadata> objects) {
        return addDocuments(objects.stream().map(Manifests::toDocument).toList());
    }

    /** Adds the objects that these workloads stand for. */
    public SimulationBuilder add(Workload... workloads) {
        return addDocuments(Workload.toDocuments(workloads));
    }

    /** Adds the objects and configurations of a YAML or JSON file, or of a folder of them. It is read at once. */
    public SimulationBuilder add(Path fileOrFolder) {
        return addDocuments(Manifests.read(fileOrFolder));
    }

    /** Adds the objects and configurations of a YAML or JSON text. */
    public SimulationBuilder add(String yaml) {
        return addDocuments(Manifests.parse(yaml, "yaml"));
    }

    /** Adds objects and configurations that {@link Manifests} has read, as when many builders share them. */
    public SimulationBuilder addDocuments(List<Document> more) {
        documents.addAll(more);
        return this;
    }

    /** Adds components, plugins or settings. They take precedence over those on the class path. */
    public SimulationBuilder with(Extension... more) {
        extensions.addAll(List.of(more));
        return this;
    }

    /**
     * Adds an actor of your own, which starts after the components. Its name gives it its random stream.
     *
     * @throws IllegalArgumentException if the name is taken
     */
    public SimulationBuilder withActor(String name, Actor actor) {
        if (actors.putIfAbsent(name, actor) != null) {
            throw new IllegalArgumentException("there is an actor named " + name + " already");
        }
        return this;
    }

    /**
     * Creates the objects and starts the components. No time passes.
     *
     * @throws BadInputException if an object or a configuration is refused
     */
    public Simulation build() {
        long start = startTime != null ? Times.of(startTime) : DumpTime.lastMoment(documents, Times.of(defaultStart));
        if (start == Times.NEVER) {
            throw new BadInputException("the start time must not be before 1970");
        }
        List<Extension> all = flattened(extensions);
        all.addAll(flattened(OnClassPath.EXTENSIONS));
        Release release = Release.among(all).orElseGet(() -> DumpRelease.of(documents));
        all.add(release);
        Shared shared = Shared.create(seed, start, timing, hunting, journalLimit, all);
        Ledger ledger = new Ledger(shared.loop(), shared.server(), shared.service(Kinds.class), shared.journal());
        shared.services().put(Ledger.class, ledger);
        shared.service(Admission.class).setUnreachable(ledger::hasOnlyDeadEndpoints);
        shared.services().put(Release.class, release);
        ActorContext world = RunningActor.world(shared);
        Components parts =
                new Components(shared, world, flattened(extensions), flattened(OnClassPath.EXTENSIONS), components);
        List<Document> objects = new ArrayList<>();
        for (Document document : documents) {
            if (parts.isConfiguration(document)) {
                parts.configure(document);
            } else {
                objects.add(document);
            }
        }
        Kubectl kubectl = new Kubectl(shared.server(), shared.service(Kinds.class), world::now, shared.diagnostics());
        kubectl.load(parts.prepare(objects));
        parts.installAll();
        assumptions.forEach(shared.diagnostics()::assume);
        shared.service(Admission.class).start();
        GapScanner.start(shared.server(), shared.journal(), world, parts::actsOn);
        parts.startAll();
        actors.forEach(world::spawn);
        return new Simulation(shared, world, parts, kubectl);
    }

    /** The Scenario sections of the components that have been given so far, and of those on the class path. */
    public List<Section> sections() {
        Map<String, Section> byName = new TreeMap<>();
        knownComponents()
                .flatMap(component -> component.sections().stream())
                .forEach(section -> byName.putIfAbsent(section.name(), section));
        return List.copyOf(byName.values());
    }

    private Stream<Component> knownComponents() {
        return Stream.concat(flattened(extensions).stream(), flattened(OnClassPath.EXTENSIONS).stream())
                .filter(Component.class::isInstance)
                .map(Component.class::cast);
    }

    /** The names of the components that have been given so far, and of those on the class path. */
    public List<String> componentNames() {
        return knownComponents().map(Component::name).distinct().sorted().toList();
    }

    /** Looked for once, since opening every jar of a test's class path takes longer than a small run. */
    private static final class OnClassPath {
        static final List<Extension> EXTENSIONS =
                ServiceLoader.load(Extension.class, Extension.class.getClassLoader()).stream()
                        .map(ServiceLoader.Provider::get)
                        .sorted(Comparator.comparing(
                                extension -> extension.getClass().getName()))
                        .toList();
    }

    private static List<Extension> flattened(List<Extension> extensions) {
        List<Extension> all = new ArrayList<>();
        for (Extension extension : extensions) {
            all.add(extension);
            all.addAll(flattened(extension.includes()));
        }
        return all;
    }
}
