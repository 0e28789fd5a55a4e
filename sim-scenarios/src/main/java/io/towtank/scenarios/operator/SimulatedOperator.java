package io.towtank.scenarios.operator;

import io.towtank.core.Simulation;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.ActorHandle;
import io.towtank.core.actor.Latencies;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.engine.Timer;
import io.towtank.core.text.Slf4j;
import io.towtank.scenarios.server.rest.Caller;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * An operator that runs inside a simulation, as an actor: with no socket and no thread, and in virtual time. So a seed
 * replays it, and a hunt holds back its watches.
 *
 * <pre>{@code
 * SimulatedOperator operator = SimulatedOperator.start(sim, "backups", process -> new Backups(process.client()).start());
 * operator.injectAt(2, Fault.RESTART);
 * }</pre>
 */
public final class SimulatedOperator {
    private final Simulation simulation;
    private final String name;
    private final OperatorProgram program;
    private final String namespace;
    private final OperatorApi api;
    private final Caller caller;
    private final FaultPlan faults = new FaultPlan();
    private @Nullable ActorHandle actor;
    private @Nullable Timer nextStart;
    private int starts;

    private SimulatedOperator(
            Simulation simulation, String namespace, String name, boolean asAccount, OperatorProgram program) {
        TestedReleases.check(program);
        Slf4j.quietWithoutProvider();
        this.namespace = namespace;
        this.simulation = simulation;
        this.name = name;
        this.program = program;
        this.api = OperatorApi.of(simulation);
        this.caller = asAccount ? new Caller(api.router().tokenFor(namespace, name), Map.of()) : Caller.ADMINISTRATOR;
    }

    /**
     * Starts the program at once, with all permissions. Apply the definitions of its custom resources first.
     *
     * @param name the actor, which the journal credits with the operator's writes
     */
    public static SimulatedOperator start(Simulation simulation, String name, OperatorProgram program) {
        return new SimulatedOperator(simulation, "default", name, false, program).launch();
    }

    /**
     * Starts the program as a pod of that ServiceAccount would run: in its namespace, and with only what its roles
     * allow. Each call that is forbidden is among the run's warnings. The actor has the account's name.
     *
     * @throws io.towtank.core.api.ApiException if there is no such ServiceAccount
     */
    public static SimulatedOperator startAs(
            Simulation simulation, String namespace, String serviceAccount, OperatorProgram program) {
        return new SimulatedOperator(simulation, namespace, serviceAccount, true, program).launch();
    }

    /** Injects the fault once: at that call from now, counted from 1 among the calls that it can befall. */
    public SimulatedOperator injectAt(int call, Fault fault) {
        BooleanSupplier injected = faults.add(fault, call);
        String text = "the operator " + name + " has not made the call " + call + " that the fault " + fault
                + " was to befall";
        simulation.world().report(Diagnostic.mistake("fault-not-injected", text).unless(injected));
        return this;
    }

    /** From now on each call meets one of those faults with that chance, as the seed decides. 0 ends that. */
    public SimulatedOperator injectRandomly(double chance, Fault... which) {
        faults.setChance(chance, List.of(which.length == 0 ? Fault.values() : which));
        return this;
    }

    /** Kills the operator, if it runs, and starts it afresh after the {@code podStartup} latency. */
    public void restart() {
        stop();
        ActorContext world = simulation.world();
        nextStart = world.after(world.draw(Latencies.POD_STARTUP), this::launch);
    }

    /** Kills the operator. */
    public void stop() {
        if (actor != null) {
            actor.stop();
        }
        if (nextStart != null) {
            nextStart.cancel();
        }
    }

    /** How often the operator has started again. */
    public int restarts() {
        return starts - 1;
    }

    private SimulatedOperator launch() {
        starts++;
        actor = simulation.world().spawn(name, context -> new RunningProcess(this, context, program).start());
        return this;
    }

    String namespace() {
        return namespace;
    }

    Caller caller() {
        return caller;
    }

    OperatorApi api() {
        return api;
    }

    FaultPlan faults() {
        return faults;
    }
}
