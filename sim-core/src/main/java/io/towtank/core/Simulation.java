package io.towtank.core;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.internal.Shared;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.Deletion;
import io.towtank.core.api.internal.Kubectl;
import io.towtank.core.engine.internal.EventLoop;
import io.towtank.core.engine.internal.Gate;
import io.towtank.core.internal.model.Durations;
import io.towtank.core.journal.Event;
import io.towtank.core.journal.Journal;
import io.towtank.core.kubelet.Cloud;
import io.towtank.core.kubelet.Machines;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.manifest.Document;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A simulated Kubernetes cluster. Its clock moves only inside the {@code run} methods; all others act at once, and see
 * the true state of the API. A simulation belongs to one thread at a time, unless it is being served, and shares
 * nothing with other simulations.
 */
public final class Simulation {
    /** How long {@link #runUntilSettled()} goes on with a cluster that never settles. */
    public static final Duration HORIZON = Duration.ofHours(24);

    private static final int BUSY_ACTORS_NAMED = 5;

    private final Shared shared;
    private final EventLoop loop;
    private final ActorContext world;
    private final Components components;
    private final Kubectl kubectl;
    private @Nullable Gated gated;

    Simulation(Shared shared, ActorContext world, Components components, Kubectl kubectl) {
        this.shared = shared;
        this.loop = shared.loop();
        this.world = world;
        this.components = components;
        this.kubectl = kubectl;
        shared.services().put(Gate.Mount.class, new Mount());
        shared.services().put(EventLoop.class, loop);
    }

    public static SimulationBuilder builder() {
        return new SimulationBuilder();
    }

    /** Lets that much virtual time pass. */
    public void runFor(Duration span) {
        if (gated == null) {
            loop.runUntil(deadline(span));
        } else {
            gated.runUntil(() -> false, deadline(span));
        }
    }

    /**
     * Runs until the condition holds, which is asked at the start and after each change, event or note.
     *
     * @return whether it came to hold within the limit
     */
    public boolean runUntil(BooleanSupplier condition, Duration limit) {
        long deadline = deadline(limit);
        if (gated != null) {
            return gated.runUntil(condition, deadline);
        }
        long asked = -1;
        do {
            if (asked != journal().lastId()) {
                asked = journal().lastId();
                if (condition.getAsBoolean()) {
                    return true;
                }
            }
        } while (loop.runNext(deadline));
        loop.runUntil(deadline);
        return condition.getAsBoolean();
    }

    /** As {@link #runUntilSettled(Duration)}, for at most the {@link #HORIZON}. */
    public boolean runUntilSettled() {
        return runUntilSettled(HORIZON);
    }

    /**
     * Runs until nothing more would change by itself. A cluster that is still busy at the limit earns a warning that
     * names the busy actors.
     *
     * @return whether it settled
     */
    public boolean runUntilSettled(Duration limit) {
        long deadline = deadline(limit);
        if (gated == null ? settle(deadline) : gated.runUntilSettled(deadline)) {
            return true;
        }
        List<String> busy = inside(loop::busyScopes);
        String named = String.join(", ", busy.subList(0, Math.min(busy.size(), BUSY_ACTORS_NAMED)));
        String more = busy.size() > BUSY_ACTORS_NAMED ? " and " + (busy.size() - BUSY_ACTORS_NAMED) + " more" : "";
        world().warn("the cluster did not settle in " + Durations.format(limit.toNanos()) + "; still busy: " + named
                + more);
        return false;
    }

    private boolean settle(long deadline) {
        while (!loop.isSettled()) {
            if (!loop.runNext(deadline)) {
                loop.runUntil(deadline);
                return false;
            }
        }
        return true;
    }

    /** Whether nothing more would change by itself. */
    public boolean isSettled() {
        return gated == null ? loop.isSettled() : inside(loop::isSettled);
    }

    /** The virtual wall clock. */
    public Instant now() {
        return Times.toInstant(world().now());
    }

    /** The virtual time since time 0. */
    public Duration elapsed() {
        return Duration.ofNanos(world().now() - loop.start());
    }

    public long seed() {
        return loop.seed();
    }

    /**
     * Creates or changes objects, as {@code kubectl apply} does.
     *
     * @throws BadInputException if the API server refuses one
     */
    public void apply(HasMetadata... objects) {
        apply(List.of(objects));
    }

    /** As {@link #apply(HasMetadata...)}. */
    public void apply(List<? extends HasMetadata> objects) {
        applyDocuments(objects.stream().map(Manifests::toDocument).toList());
    }

    public void apply(Workload... workloads) {
        applyDocuments(Arrays.stream(workloads).map(Workload::toDocument).toList());
    }

    /** Applies the objects of a YAML or JSON file, or of a folder of them. */
    public void apply(Path fileOrFolder) {
        applyDocuments(Manifests.read(fileOrFolder));
    }

    /** Applies the objects of a YAML or JSON text. */
    public void apply(String yaml) {
        applyDocuments(Manifests.parse(yaml, "yaml"));
    }

    /** Applies objects that {@link Manifests} has read. */
    public void applyDocuments(List<Document> documents) {
        for (Document document : documents) {
            if (components.isConfiguration(document)) {
                throw new BadInputException(
                        document.position(),
                        "a " + document.kind() + " can only be given when the simulation is built");
            }
        }
        doInside(() -> kubectl.apply(components.prepare(documents)));
    }

    /** Deletes an object, as {@code kubectl delete} does: gracefully, and its dependents in the background. */
    public void delete(HasMetadata object) {
        String namespace = object.getMetadata().getNamespace();
        Kind<?> kind = server().kind(object.getApiVersion(), object.getKind());
        server().delete(
                        kind.key(
                                namespace == null ? "" : namespace,
                                object.getMetadata().getName()),
                        Deletion.DEFAULT);
    }

    /** As {@code kubectl scale}, for {@code deployment/web} or, in another namespace, {@code deployment/shop/web}. */
    public void scale(String workload, int replicas) {
        int slash = Math.max(0, workload.indexOf('/'));
        Kind<Unstructured> kind = Stream.of(Kind.DEPLOYMENT, Kind.STATEFUL_SET, Kind.REPLICA_SET)
                .filter(each -> each.isCalled(workload.substring(0, slash)))
                .findFirst()
                .orElseThrow(() -> new BadInputException(
                        workload + " is no deployment/NAME, statefulset/NAME or replicaset/NAME"));
        server().patch(
                        kind.parseKey(workload.substring(slash + 1)),
                        old -> old.withSpec(old.spec().with("replicas", replicas)));
    }

    /** Adds a group of nodes, which are Ready at once. */
    public void addNodes(NodeGroup group) {
        service(Cloud.class).add(group);
    }

    /**
     * Silences the kubelets of the nodes that match a label selector. {@link Machines} has further faults.
     *
     * @throws BadInputException if none matches
     */
    public void failNodes(String selector) {
        nodesMatching(selector).forEach(service(Machines.class)::fail);
    }

    /** Lets those kubelets come back. */
    public void recoverNodes(String selector) {
        nodesMatching(selector).forEach(service(Machines.class)::recover);
    }

    /** Starts a component afresh, unless it runs. */
    public void startComponent(String name) {
        doInside(() -> components.start(name));
    }

    /** Stops a component, which forgets all that it knew. */
    public void stopComponent(String name) {
        doInside(() -> components.stop(name));
    }

    public boolean isRunning(String component) {
        return inside(() -> components.isRunning(component));
    }

    /** The names of all components, running or not. */
    public List<String> components() {
        return List.copyOf(components.names());
    }

    /** A copy of that object. The namespace is ignored for a kind that has none. */
    public <T extends HasMetadata> Optional<T> get(Class<T> type, String namespace, String name) {
        ApiObject object = server().get(kindOf(type).key(namespace, name));
        return Optional.ofNullable(object).map(found -> Manifests.toFabric8(found, type));
    }

    /** Copies of the objects of that type in all namespaces, oldest first. */
    public <T extends HasMetadata> List<T> list(Class<T> type) {
        return list(type, "");
    }

    /** Copies of those that match a label selector such as {@code app=web}. */
    public <T extends HasMetadata> List<T> list(Class<T> type, String selector) {
        Selector wanted = Selector.parse(selector);
        return server().list(kindOf(type)).stream()
                .filter(object -> wanted.matches(object.labels()))
                .map(object -> Manifests.toFabric8(object, type))
                .toList();
    }

    public List<Pod> pods() {
        return list(Pod.class);
    }

    public List<Pod> pods(String selector) {
        return list(Pod.class, selector);
    }

    /**
     * A copy of the pod named {@code namespace/name}, or just {@code name} in the namespace {@code default}.
     *
     * @throws NoSuchElementException if there is none
     */
    public Pod pod(String name) {
        Key<?> key = Kind.POD.parseKey(name);
        return get(Pod.class, key.namespace(), key.name())
                .orElseThrow(() -> new NoSuchElementException("there is no pod " + name));
    }

    public List<Node> nodes() {
        return list(Node.class);
    }

    /** The Kubernetes events so far, as many as the journal retains. */
    public List<Event> events() {
        return journal().events();
    }

    /** What the run met that is not modelled, or that looks like a mistake. */
    public List<String> warnings() {
        return gated == null ? shared.warnings().all() : inside(shared.warnings()::all);
    }

    /** A hash of all that has happened. Runs with the same input and seed have the same. */
    public String digest() {
        return journal().digest();
    }

    public Journal journal() {
        return guarded(Journal.class, shared.journal());
    }

    /** The API server, in the simulator's own compact values. */
    public ApiServer server() {
        return guarded(ApiServer.class, shared.server());
    }

    /** The context of what lies outside the cluster: for timers of your own, and for starting further actors. */
    public ActorContext world() {
        return guarded(ActorContext.class, world);
    }

    /** What a component has provided under that type. */
    public <S> S service(Class<S> type) {
        return guarded(type, shared.service(type));
    }

    private final class Mount implements Gate.Mount {
        @Override
        public void set(@Nullable Gate gate) {
            if (gate != null && gated != null) {
                throw new IllegalStateException("this simulation is being served already");
            }
            gated = gate == null ? null : new Gated(gate, loop, shared.journal());
        }

        @Override
        public <T> T pass(Supplier<T> work) {
            return inside(work);
        }
    }

    private <T> T guarded(Class<T> type, T part) {
        return gated == null ? part : gated.guard(type, part);
    }

    private <T> T inside(Supplier<T> work) {
        return gated == null ? work.get() : gated.gate().pass(work);
    }

    private void doInside(Runnable work) {
        inside(() -> {
            work.run();
            return true;
        });
    }

    private List<String> nodesMatching(String selector) {
        Selector wanted = Selector.parse(selector);
        List<String> names = server().list(Kind.NODE).stream()
                .filter(node -> wanted.matches(node.labels()))
                .map(ApiObject::name)
                .toList();
        if (names.isEmpty()) {
            throw new BadInputException("no node matches the selector " + selector);
        }
        return names;
    }

    private Kind<?> kindOf(Class<? extends HasMetadata> type) {
        return server().kind(HasMetadata.getApiVersion(type), HasMetadata.getKind(type));
    }

    private long deadline(Duration span) {
        if (span.isNegative()) {
            throw new IllegalArgumentException("time cannot run backwards, by " + span);
        }
        return Times.of(now().plus(span));
    }
}
