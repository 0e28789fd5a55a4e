package io.towtank.core;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.ActorHandle;
import io.towtank.core.actor.Component;
import io.towtank.core.actor.Extension;
import io.towtank.core.actor.Setup;
import io.towtank.core.actor.runtime.Shared;
import io.towtank.core.api.ApiServer;
import io.towtank.core.journal.Journal;
import io.towtank.core.manifest.Document;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Kind;
import io.towtank.core.text.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The components of one simulation: their configuration, and which of them run. */
final class Components implements Setup {
    private final Shared shared;
    private final ActorContext world;
    private final List<Extension> given;
    private final List<Extension> extensions;
    private final @Nullable List<String> listed;
    private final Map<String, Component> byName = new TreeMap<>();
    private final List<String> configurationKinds = new ArrayList<>();
    private final Map<String, Document> configurations = new HashMap<>();
    private final Map<Kind<?>, Boolean> actedOn = new HashMap<>();
    private final Map<String, Actor> installed = new HashMap<>();
    private final Map<String, ActorHandle> running = new HashMap<>();

    Components(
            Shared shared,
            ActorContext world,
            List<Extension> given,
            List<Extension> found,
            @Nullable List<String> listed) {
        this.shared = shared;
        this.world = world;
        this.given = given;
        this.extensions = new ArrayList<>(given);
        extensions.addAll(found);
        this.listed = listed;
        // A user's component comes first, and so replaces a stock one of its name.
        extensions(Component.class).forEach(component -> byName.putIfAbsent(component.name(), component));
        byName.values().forEach(component -> configurationKinds.addAll(component.configurationKinds()));
        if (listed != null) {
            listed.forEach(this::requireKnown);
        }
    }

    Collection<Component> all() {
        return byName.values();
    }

    /** Whether a component that runs acts on that kind. */
    boolean actsOn(Kind<?> kind) {
        return actedOn.computeIfAbsent(
                kind,
                asked -> byName.values().stream()
                        .anyMatch(component -> component.actsOn(kind, this) && runsAtStart(component)));
    }

    private boolean runsAtStart(Component component) {
        return component.runs(this) || (listed != null && listed.contains(component.name()));
    }

    Collection<String> names() {
        return byName.keySet();
    }

    boolean isConfiguration(Document document) {
        return configurationKinds.contains(document.kind());
    }

    void configure(Document document) {
        Document earlier = configurations.putIfAbsent(document.kind(), document);
        if (earlier != null) {
            throw new BadInputException(
                    document.position(), "a second " + document.kind() + "; the first is at " + earlier.position());
        }
    }

    /** The objects as the components want them handed to the API server. */
    List<Document> prepare(List<Document> objects) {
        List<Document> prepared = new ArrayList<>(objects);
        Component[] all = byName.values().toArray(Component[]::new);
        prepared.replaceAll(object -> {
            Document result = object;
            for (Component component : all) {
                result = component.prepare(result, this);
            }
            return result;
        });
        return prepared;
    }

    void installAll() {
        byName.forEach((name, component) -> installed.put(name, component.install(this)));
    }

    void startAll() {
        byName.forEach((name, component) -> {
            if (runsAtStart(component)) {
                start(name);
            }
        });
    }

    void start(String name) {
        requireKnown(name);
        Actor actor = installed.get(name);
        if (actor != null && !running.containsKey(name)) {
            running.put(name, world.spawn(name, actor));
        }
    }

    void stop(String name) {
        requireKnown(name);
        ActorHandle handle = running.remove(name);
        if (handle != null) {
            handle.stop();
        }
    }

    boolean isRunning(String name) {
        return running.containsKey(name);
    }

    private void requireKnown(String name) {
        if (!byName.containsKey(name)) {
            throw new BadInputException(Words.unknown("component", name, byName.keySet()));
        }
    }

    @Override
    public boolean isListed(String component) {
        return listed == null || listed.contains(component);
    }

    @Override
    public Optional<Document> configuration(String kind) {
        return Optional.ofNullable(configurations.get(kind));
    }

    @Override
    public <E extends Extension> List<E> extensions(Class<E> type) {
        return extensions.stream().filter(type::isInstance).map(type::cast).toList();
    }

    @Override
    public boolean isGiven(Extension extension) {
        return given.contains(extension);
    }

    @Override
    public <S> void provide(Class<S> type, S service) {
        shared.services().put(type, service);
    }

    @Override
    public ApiServer server() {
        return shared.server();
    }

    @Override
    public Journal journal() {
        return shared.journal();
    }

    @Override
    public ActorContext world() {
        return world;
    }
}
