package io.towtank.scenarios.assertj;

import io.towtank.core.Simulation;
import io.towtank.core.availability.Account;
import io.towtank.core.engine.loop.Gate;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Key;
import io.towtank.core.model.Keys;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Unstructured;
import io.towtank.scenarios.bearing.JudgedFailure;
import io.towtank.scenarios.bearing.Topic;
import io.towtank.scenarios.targets.Names;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.assertj.core.api.AbstractAssert;

/**
 * Assertions on a simulation. Import {@link #assertThat} statically, beside AssertJ's own.
 *
 * <pre>{@code
 * assertThat(sim).eventually(Duration.ofMinutes(10), it -> it.pods("app=web").ready().hasSize(6));
 * }</pre>
 */
public final class SimulationAssert extends AbstractAssert<SimulationAssert, Simulation> {
    private final FailureMessages messages;

    private SimulationAssert(FailureMessages messages) {
        super(messages.simulation(), SimulationAssert.class);
        this.messages = messages;
    }

    /** Starts an assertion. Only {@link #eventually} and {@link #always} let time pass. */
    public static SimulationAssert assertThat(Simulation simulation) {
        return new SimulationAssert(new FailureMessages(simulation, /* probing= */ false, Runnable::run));
    }

    /** The pods of all namespaces. */
    public PodsAssert pods() {
        return pods("");
    }

    /** The pods of all namespaces that match a label selector such as {@code app=web}. */
    public PodsAssert pods(String selector) {
        return new PodsAssert(messages, select(Kind.POD, selector)).as(info.description());
    }

    /** All nodes, Ready or not. */
    public NodesAssert nodes() {
        return nodes("");
    }

    /** The nodes that match a label selector such as {@code topology.kubernetes.io/zone=a}. */
    public NodesAssert nodes(String selector) {
        return new NodesAssert(messages, select(Kind.NODE, selector)).as(info.description());
    }

    /** The events so far. Fails if the journal has dropped any, as a count of the rest would mislead. */
    public EventsAssert events() {
        messages.requireNoGap(Topic.EVERYTHING);
        long dropped = actual.journal().droppedEvents();
        if (dropped > 0) {
            throw messages.failure(
                    info, "the journal to hold all events", dropped + " dropped; raise journalLimit", () -> "");
        }
        return new EventsAssert(messages, Selection.of("event", "", actual.events())).as(info.description());
    }

    /** The Deployment {@code namespace/name}, or {@code name} in the namespace {@code default}. It must exist. */
    public WorkloadAssert deployment(String name) {
        return workload(Kind.DEPLOYMENT, name);
    }

    /** As {@link #deployment}, for a StatefulSet. */
    public WorkloadAssert statefulSet(String name) {
        return workload(Kind.STATEFUL_SET, name);
    }

    /** As {@link #deployment}, for a DaemonSet. */
    public WorkloadAssert daemonSet(String name) {
        return workload(Kind.DAEMON_SET, name);
    }

    /**
     * What a workload or a Service has served so far. The target is {@code KIND/NAME}, or outside the namespace {@code
     * default} {@code KIND/NAMESPACE/NAME}.
     */
    public AvailabilityAssert availability(String target) {
        Key<?> key = Keys.parse(target, actual.server().kinds(), "a target such as deployment/NAME or service/NAME");
        messages.requireNoGap(Topic.of(key));
        Account account = actual.service(Gate.Mount.class)
                .pass(() -> Optional.ofNullable(actual.availability().of(key)).map(Account::snapshot))
                .orElseThrow(() -> messages.failure(
                        info, target + " to be a workload, or a Service with a selector", "no such one", () -> ""));
        return new AvailabilityAssert(messages, account).as(info.description());
    }

    /** The run has met nothing that is not modelled, or that looks like a mistake. */
    public SimulationAssert hasNoWarnings() {
        if (!actual.warnings().isEmpty()) {
            throw messages.failure(info, "no warnings", "" + actual.warnings().size(), () -> "");
        }
        return this;
    }

    /** Runs the simulation to the first moment at which the assertions hold, and fails if none comes within the limit. */
    public SimulationAssert eventually(Duration limit, Consumer<SimulationAssert> assertions) {
        List<Runnable> warnings = new ArrayList<>();
        BooleanSupplier holdNow = () -> {
            warnings.clear();
            return hold(assertions, warnings::add);
        };
        if (!actual.runUntil(holdNow, limit)) {
            report("Not within " + Durations.format(limit.toNanos()), assertions);
        } else if (actual.diagnostics().stream().anyMatch(gap -> gap.isGap() && !gap.isAssumed())) {
            // Outside of probing, the assertions also fail if a gap affects them.
            assertions.accept(this);
        } else {
            warnings.forEach(messages.warner());
        }
        return this;
    }

    /** Runs the simulation for that long, and fails at the first change after which the assertions do not hold. */
    public SimulationAssert always(Duration span, Consumer<SimulationAssert> assertions) {
        if (actual.runUntil(() -> !hold(assertions, warning -> {}), span)) {
            report("Not for all of " + Durations.format(span.toNanos()), assertions);
        }
        // Outside of probing, the assertions warn if their selector has never matched.
        assertions.accept(this);
        return this;
    }

    private boolean hold(Consumer<SimulationAssert> assertions, Consumer<Runnable> warner) {
        try {
            assertions.accept(new SimulationAssert(new FailureMessages(actual, /* probing= */ true, warner)));
            return true;
        } catch (AssertionError notNow) {
            return false;
        }
    }

    private void report(String heading, Consumer<SimulationAssert> assertions) {
        try {
            assertions.accept(this);
        } catch (AssertionError failure) {
            // With the failure as a cause, build tools would print its long message twice.
            String message = heading + ": " + failure.getMessage();
            AssertionError headed = failure instanceof JudgedFailure judged
                    ? new JudgedFailure(message, judged.isInconclusive())
                    : new AssertionError(message, failure.getCause());
            headed.setStackTrace(failure.getStackTrace());
            throw headed;
        }
        throw new AssertionError(
                heading + ", though the assertions held when asked again: they depend on more than the cluster");
    }

    private <T extends ApiObject> Selection<T> select(Kind<T> kind, String selector) {
        Selector wanted = Selector.parse(selector);
        messages.requireNoGap(kind.equals(Kind.POD) ? Topic.pods(wanted) : Topic.EVERYTHING);
        List<T> matching = actual.server().list(kind).stream()
                .filter(object -> wanted.matches(object.labels()))
                .toList();
        return Selection.bySelector(Names.of(kind), selector, matching);
    }

    private WorkloadAssert workload(Kind<Unstructured> kind, String name) {
        Key<Unstructured> key = kind.parseKey(name);
        messages.requireNoGap(Topic.of(key));
        Unstructured found = actual.server().get(key);
        if (found == null) {
            List<Key<Unstructured>> others = actual.server().list(kind).stream()
                    .map(Unstructured::key)
                    .limit(20)
                    .toList();
            throw messages.failure(
                    info, "a " + kind.name() + " " + key, others.isEmpty() ? "none" : "only " + others, () -> "");
        }
        return new WorkloadAssert(messages, found).as(info.description());
    }
}
