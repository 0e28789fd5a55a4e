package io.towtank.core;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Component;
import io.towtank.core.actor.NodeDrain;
import io.towtank.core.actor.runtime.Shared;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.Deletion;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.api.server.Kubectl;
import io.towtank.core.availability.Availability;
import io.towtank.core.availability.ledger.Ledger;
import io.towtank.core.cloud.CloudOperations;
import io.towtank.core.diagnostic.Assumption;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.engine.loop.EventLoop;
import io.towtank.core.engine.loop.Gate;
import io.towtank.core.journal.Event;
import io.towtank.core.journal.Journal;
import io.towtank.core.kubelet.Behaviour;
import io.towtank.core.kubelet.Cloud;
import io.towtank.core.kubelet.Machines;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.manifest.Document;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Scalable;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Times;
import io.towtank.core.text.Words;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A simulated Kubernetes cluster. Its clock moves only inside the {@code run} methods; all others act at once, and see
 * the true state of the API. A simulation belongs to one thread at a time, unless it is being served, and shares
 * nothing with other simulations.
 *
 * <p>A parameter {@code nodes} is a node's name, or a label selector such as {@code topology.kubernetes.io/zone=a}. A
 * {@code target} is {@code KIND/NAME}, or outside the namespace {@code default} {@code KIND/NAMESPACE/NAME}. One that
 * names nothing is refused with a {@link BadInputException}.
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
    /** What each drain or replacement still waits for. */
    private final List<Supplier<Optional<Diagnostic>>> unfinished = new ArrayList<>();

    private @Nullable Gate gate;

    Simulation(Shared shared, ActorContext world, Components components, Kubectl kubectl) {
        this.shared = shared;
        this.loop = shared.loop();
        this.world = world;
        this.components = components;
        this.kubectl = kubectl;
        shared.services().put(Gate.Mount.class, new Mount());
        shared.services().put(EventLoop.class, loop);
    }

    /** Starts from a cluster without nodes or pods, with the seed 1. */
    public static SimulationBuilder builder() {
        return new SimulationBuilder();
    }

    /** Lets that much virtual time pass. */
    public void runFor(Duration span) {
        runUntil(() -> false, span);
    }

    /**
     * Runs until the condition holds, which is asked at the start and after each change, event or note.
     *
     * @return whether it came to hold within the limit
     */
    public boolean runUntil(BooleanSupplier condition, Duration limit) {
        long deadline = deadline(limit);
        Supplier<Long> lastId = shared.journal()::lastId;
        Supplier<Boolean> turn = () -> step(deadline) || (gate != null && gate.holdAtEnd(false));
        long checkedId = -1;
        do {
            long id = inside(lastId);
            // The condition runs outside the gate, since it may call the API through a client.
            if (id != checkedId && condition.getAsBoolean()) {
                return true;
            }
            checkedId = id;
        } while (inside(turn));
        return condition.getAsBoolean();
    }

    /**
     * As {@link #runUntilSettled(Duration)}, for at most the {@link #HORIZON}. If only a hot loop keeps the cluster busy,
     * it gives up after an hour or so, with a warning that names the loop.
     */
    public boolean runUntilSettled() {
        if (gate != null) {
            return runUntilSettled(HORIZON);
        }
        long start = loop.now();
        Optional<String> loops = HotLoops.runUntilFound(shared, this::settle, deadline(HORIZON));
        loops.ifPresent(what -> world.finding(
                "hot-loop",
                "the cluster did not settle in " + Durations.format(loop.now() - start)
                        + ", and only a hot loop keeps it busy: " + what));
        return loops.isEmpty() && (loop.isSettled() || warnUnsettled(HORIZON));
    }

    /**
     * Runs until nothing more would change by itself. A cluster that is still busy at the limit earns a warning that
     * names the busy actors.
     *
     * @return whether it settled
     */
    public boolean runUntilSettled(Duration limit) {
        return settle(deadline(limit)) || warnUnsettled(limit);
    }

    private boolean warnUnsettled(Duration limit) {
        String busy = Words.listed(inside(loop::busyScopes), BUSY_ACTORS_NAMED);
        world().finding(
                        "unsettled",
                        "the cluster did not settle in " + Durations.format(limit.toNanos()) + "; still busy: " + busy);
        return false;
    }

    private boolean settle(long deadline) {
        Supplier<Boolean> turn = () -> loop.isSettled() ? gate != null && gate.holdAtEnd(true) : step(deadline);
        while (inside(turn)) {
            // Each turn runs one timer, or waits a moment for the clients.
        }
        return isSettled();
    }

    /** Runs one timer or waits for the clients. Returns false once the clock is at the deadline, with nothing due. */
    private boolean step(long deadline) {
        if (gate != null) {
            long next = Math.min(loop.nextTime(), deadline);
            if (next > loop.now() && gate.holdBefore(next)) {
                return true;
            }
        }
        if (loop.runNext(deadline)) {
            return true;
        }
        loop.runUntil(deadline);
        return false;
    }

    /** Whether nothing more would change by itself. */
    public boolean isSettled() {
        return inside(loop::isSettled);
    }

    /** The virtual wall clock. */
    public Instant now() {
        return Times.toInstant(world().now());
    }

    /** The virtual time since time 0. */
    public Duration elapsed() {
        return Duration.ofNanos(world().now() - loop.start());
    }

    /** The seed that decides every draw of this run. */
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

    /** Applies the objects that these workloads stand for. */
    public void apply(Workload... workloads) {
        applyDocuments(Workload.toDocuments(workloads));
    }

    /** Applies the objects of a YAML or JSON file, or of a folder of them. */
    public void apply(Path fileOrFolder) {
        applyDocuments(Manifests.loadToApply(reader -> reader.read(fileOrFolder)));
    }

    /** Applies the objects of a YAML or JSON text. For a file, use {@link #apply(Path)}. */
    public void apply(String yaml) {
        applyDocuments(Manifests.loadToApply(reader -> reader.parse(yaml, "yaml")));
    }

    /** Applies objects that {@link Manifests} has read. */
    public void applyDocuments(List<Document> documents) {
        for (Document document : documents) {
            if (components.isConfiguration(document)) {
                throw new BadInputException(
                        document.position(),
                        "a " + document.kind()
                                + " can only be given to the builder; in a @SimulationTest, a @BeforeSimulation method has that");
            }
        }
        doInside(() -> kubectl.apply(components.prepare(documents)));
    }

    /** Deletes an object, as {@code kubectl delete} does: gracefully, and its dependents in the background. */
    public void delete(String target) {
        server().delete(targets().object(target), Deletion.DEFAULT);
    }

    /** As {@link #delete(String)}, for the object of this one's kind, namespace and name. */
    public void delete(HasMetadata object) {
        String namespace = Objects.requireNonNullElse(object.getMetadata().getNamespace(), "");
        Key<?> key = server().kind(object.getApiVersion(), object.getKind())
                .key(namespace, object.getMetadata().getName());
        server().delete(targets().existing(key), Deletion.DEFAULT);
    }

    /** As {@code kubectl scale}, for any kind that has the {@code scale} subresource. */
    public void scale(String target, int replicas) {
        Key<?> key = targets().object(target);
        Scalable scale =
                service(Kinds.class).scale(key.kind().apiVersion(), key.kind().name());
        if (scale == null) {
            throw new BadInputException("a " + key.kind().name() + " cannot be scaled");
        }
        server().patchScale(
                        scale.kind().cast(Objects.requireNonNull(server().get(key))),
                        old -> scale.scaled(old, replicas));
    }

    /** Whether a component acts on the objects of that custom kind. */
    public boolean isActedOn(Kind<?> kind) {
        return components.actsOn(kind);
    }

    /** Adds a group of nodes, which are Ready at once. */
    public void addNodes(NodeGroup group) {
        service(Cloud.class).add(group);
    }

    /** Silences the kubelets of those nodes. {@link Machines} has further faults. */
    public void failNodes(String nodes) {
        targets().nodes(nodes).forEach(service(Machines.class)::fail);
    }

    /** Lets the kubelets of those nodes come back. */
    public void recoverNodes(String nodes) {
        targets().nodes(nodes).forEach(service(Machines.class)::recover);
    }

    /** Silences the nodes of that zone, which gives no machines until {@link #recoverZone}. */
    public void failZone(String zone) {
        service(CloudOperations.class).failZone(zone);
    }

    public void recoverZone(String zone) {
        service(CloudOperations.class).recoverZone(zone);
    }

    /** The cloud takes those nodes' machines back after the notice. Their group, or Karpenter, gets others. */
    public void interruptNodes(String nodes, Duration notice) {
        targets().nodes(nodes).forEach(node -> service(CloudOperations.class).interrupt(node, notice.toNanos()));
    }

    /** Kills all containers of those nodes at once. Their kubelets return after that time. */
    public void rebootNodes(String nodes, Duration downtime) {
        targets().nodes(nodes).forEach(node -> service(Machines.class).reboot(node, downtime));
    }

    /** Powers those nodes off until they are recovered: gracefully, if their kubelets are so configured. */
    public void shutdownNodes(String nodes) {
        targets().nodes(nodes).forEach(service(Machines.class)::shutdown);
    }

    /** As {@code kubectl cordon}. */
    public void cordonNodes(String nodes) {
        setUnschedulable(nodes, true);
    }

    /**
     * Starts {@code kubectl drain --ignore-daemonsets --force --delete-emptydir-data}: cordons those nodes, and as time
     * passes empties one after another. Until it is done, the {@link #warnings()} name the pod that it waits for.
     */
    public void drainNodes(String nodes) {
        List<String> names = targets().nodes(nodes);
        doInside(() -> {
            NodeDrain drain =
                    new NodeDrain(names, (node, pods) -> true, text -> world.finding("drain", "drain: " + text));
            drain.start(shared.server(), world);
            warnUntilDone("drain", drain::obstacle);
        });
    }

    /**
     * Starts a rolling upgrade of a node group, as the step {@code replaceNodes} does. Until it is done, the {@link #warnings()} name what it waits for.
     */
    public void replaceNodes(String nodeGroup, int maxSurge, int maxUnavailable) {
        doInside(() -> warnUntilDone(
                "replace-nodes",
                shared.service(CloudOperations.class).replaceNodes(nodeGroup, maxSurge, maxUnavailable)::obstacle));
    }

    private void warnUntilDone(String code, Supplier<Optional<String>> obstacle) {
        unfinished.add(() -> obstacle.get()
                .map(why -> Diagnostic.finding(code, code + ": has not finished with " + why)
                        .at(elapsed())));
    }

    /** As {@code kubectl uncordon}. A drain that is under way goes on. */
    public void uncordonNodes(String nodes) {
        setUnschedulable(nodes, false);
    }

    /** Puts a pod's manifest into the folder of static pods of each of those nodes, over any of that name. */
    public void addStaticPod(String nodes, Pod pod) {
        addStaticPod(nodes, Manifests.toDocument(pod));
    }

    /** As {@link #addStaticPod(String, Pod)}, for a {@link Workload#pod}. */
    public void addStaticPod(String nodes, Workload pod) {
        addStaticPod(nodes, pod.toBarePod());
    }

    private void addStaticPod(String nodes, Document pod) {
        targets().nodes(nodes).forEach(node -> service(Machines.class).addStaticPod(node, pod));
    }

    /** Says what containers do and use, over all earlier behaviours. Running ones follow it, counting from now. */
    public void addBehaviour(Behaviour behaviour) {
        service(Machines.class).add(behaviour);
    }

    /** Starts a component afresh, unless it runs. */
    public void startComponent(String name) {
        doInside(() -> components.start(name));
    }

    /** Stops a component, which forgets all that it knew. */
    public void stopComponent(String name) {
        doInside(() -> components.stop(name));
    }

    /** Whether that one of the {@link #components()} runs; false for any other name. */
    public boolean isRunning(String component) {
        return inside(() -> components.isRunning(component));
    }

    /** The names of all components, running or not. */
    public List<String> components() {
        return List.copyOf(components.names());
    }

    /** The names of the components that pass that test, such as {@code Component::movesPods}. */
    public List<String> components(Predicate<Component> test) {
        return components.all().stream().filter(test).map(Component::name).toList();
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

    /** Copies of the pods of all namespaces, oldest first. */
    public List<Pod> pods() {
        return list(Pod.class);
    }

    /** Copies of those that match a label selector such as {@code app=web}. */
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

    /** Copies of the nodes, oldest first. */
    public List<Node> nodes() {
        return list(Node.class);
    }

    /** The Kubernetes events so far, as many as the journal retains. */
    public List<Event> events() {
        return journal().events();
    }

    /** The gaps, likely mistakes and findings so far, in the order in which they arose. */
    public List<Diagnostic> diagnostics() {
        return inside(() -> Stream.concat(
                        shared.diagnostics().all().stream(), unfinished.stream().flatMap(each -> each.get().stream()))
                .toList());
    }

    /** A line for each of the {@link #diagnostics()}, but for the gaps that are assumed away. */
    public List<String> warnings() {
        return Diagnostic.lines(diagnostics());
    }

    /** Shows each diagnostic from now on to the listener, as it arises. The listener must not write to the API. */
    public void onDiagnostic(Consumer<Diagnostic> listener) {
        doInside(() -> shared.diagnostics().subscribe(listener));
    }

    /** As {@link SimulationBuilder#assume}. */
    public void assume(String... gaps) {
        doInside(() -> Stream.of(gaps).map(Assumption::new).forEach(shared.diagnostics()::assume));
    }

    /** A hash of all that has happened. Runs with the same input and seed have the same. */
    public String digest() {
        return journal().digest();
    }

    /** Who changed what, when, and in answer to what. */
    public Journal journal() {
        return guarded(Journal.class, shared.journal());
    }

    /** What serves, and what has been down. */
    public Availability availability() {
        return guarded(Availability.class, shared.service(Ledger.class));
    }

    /** The API server, in the simulator's own compact values. */
    public ApiServer server() {
        return guarded(ApiServer.class, shared.server());
    }

    /** The context of what lies outside the cluster: for timers of your own, and for starting further actors. */
    public ActorContext world() {
        return guarded(ActorContext.class, world);
    }

    /**
     * What a component has provided under that type, such as {@link Machines} or {@link Cloud}. While the
     * simulation is served, calls to it wait their turn only if the type is a public interface that is not sealed.
     */
    public <S> S service(Class<S> type) {
        return guarded(type, shared.service(type));
    }

    private final class Mount implements Gate.Mount {
        @Override
        public void set(@Nullable Gate next) {
            if (next != null && gate != null) {
                throw new IllegalStateException("this simulation is being served already");
            }
            gate = next;
        }

        @Override
        public <T> T pass(Supplier<T> work) {
            return inside(work);
        }
    }

    private <T> T guarded(Class<T> type, T part) {
        return gate == null ? part : GateProxy.of(gate, type, part);
    }

    private <T> T inside(Supplier<T> work) {
        return gate == null ? work.get() : gate.pass(work);
    }

    private void doInside(Runnable work) {
        inside(() -> {
            work.run();
            return true;
        });
    }

    private Targets targets() {
        return new Targets(server());
    }

    private void setUnschedulable(String nodes, boolean value) {
        targets()
                .nodes(nodes)
                .forEach(name -> server().patch(Kind.NODE.key(name), node -> node.withUnschedulable(value)));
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
