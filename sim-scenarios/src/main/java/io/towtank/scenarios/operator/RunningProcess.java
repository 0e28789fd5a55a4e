package io.towtank.scenarios.operator;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.engine.Timer;
import io.towtank.core.engine.Urgency;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Times;
import java.time.Clock;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One life of an operator. All of the operator's code runs inside {@link #run}, on the simulation's thread. */
final class RunningProcess implements OperatorProcess {
    static final Gap THREAD = new Gap(
            "operator-thread", "An operator inside the simulation makes a thread, which runs on the wall clock.");

    private static final Kind<?> OPERATOR = Kind.global("towtank/v1", "Operator");

    /** The process whose code this thread is running. The JDK asks for a child's value when a thread is made. */
    private static final ThreadLocal<@Nullable RunningProcess> CURRENT = new InheritableThreadLocal<>() {
        @Override
        protected @Nullable RunningProcess childValue(@Nullable RunningProcess parent) {
            if (parent != null) {
                parent.threadMakers.add(threadMaker());
            }
            return null;
        }
    };

    private final SimulatedOperator operator;
    private final ActorContext context;
    private final OperatorProgram program;
    private final VirtualExecutor executor;
    private final KubernetesClient client;
    private final List<String> threadMakers = new ArrayList<>();
    private volatile @Nullable IllegalStateException refusal;
    private boolean started;
    private boolean killed;

    /** Unwinds the stack of a process that has been killed. */
    private static final class Killed extends Error {
        private static final long serialVersionUID = 1L;

        Killed() {
            super("the operator was killed", null, false, false);
        }
    }

    RunningProcess(SimulatedOperator operator, ActorContext context, OperatorProgram program) {
        this.operator = operator;
        this.context = context;
        this.program = program;
        this.executor = new VirtualExecutor(this);
        Class<?> origin = program instanceof SdkProgram sdk ? sdk.origin() : program.getClass();
        this.client = SimulatedClients.create(this, new ApiConnection(this, operator), origin, operator.namespace());
        context.onStop(() -> killed = true);
    }

    static @Nullable RunningProcess current() {
        return CURRENT.get();
    }

    void start() {
        if (!(program instanceof SdkProgram)) {
            WallClockUses.report(program, context);
        }
        run(() -> program.start(this));
        started = true;
    }

    @Override
    public KubernetesClient client() {
        return client;
    }

    @Override
    public Clock clock() {
        InstantSource source = () -> Times.toInstant(context.now());
        return source.withZone(ZoneOffset.UTC);
    }

    @Override
    public VirtualExecutor executor() {
        return executor;
    }

    ActorContext context() {
        return context;
    }

    boolean hasStarted() {
        return started;
    }

    boolean isKilled() {
        return killed;
    }

    Timer at(long time, Urgency urgency, Runnable task) {
        return context.at(time, urgency, () -> run(task));
    }

    /** Journals something about the operator itself, as the cause of what it does next. */
    void note(String message) {
        context.note(OPERATOR.key(context.name()), () -> message);
    }

    void warn(String code, String what) {
        context.finding(code, "the operator " + context.name() + " " + what);
    }

    static Throwable rootCause(Throwable error) {
        return error.getCause() == null ? error : rootCause(error.getCause());
    }

    /** Kills the process from inside one of its tasks. */
    Error crash() {
        operator.restart();
        return new Killed();
    }

    /** Guards each way into the simulation, which another thread or a killed process must not take. */
    void requireRunning() {
        if (!equals(CURRENT.get())) {
            throw refuse("was called from outside its own tasks, on the thread \""
                    + Thread.currentThread().getName() + "\". Give that work to process.executor()");
        }
        if (killed) {
            throw new Killed();
        }
    }

    /** The run ends with this error once the task returns, even if the operator has caught it. */
    IllegalStateException refuse(String what) {
        return refuse(what, null);
    }

    IllegalStateException refuse(String what, @Nullable Throwable cause) {
        IllegalStateException error = new IllegalStateException("the operator " + context.name() + " " + what, cause);
        if (refusal == null) {
            refusal = error;
        }
        return error;
    }

    /** Takes back the report of one thread that this class has made in the running task, and that has been ended. */
    void threadEnded(Class<?> maker) {
        threadMakers.remove(maker.getName());
    }

    private void run(Runnable task) {
        RunningProcess outer = CURRENT.get();
        CURRENT.set(this);
        try {
            Watchdog.SHARED.run(task, this::refuseToWait);
        } catch (Killed expected) {
            // Its timers and watches have ended already.
        } catch (RuntimeException problem) {
            if (!killed && refusal == null) {
                throw problem;
            }
        } finally {
            CURRENT.set(outer);
        }
        for (String maker : threadMakers) {
            context.report(THREAD.everywhere("the operator " + context.name() + " made a thread in " + maker
                    + ", which does not see virtual time: use process.executor()"));
        }
        threadMakers.clear();
        IllegalStateException refused = refusal;
        if (refused != null) {
            throw refused;
        }
    }

    private void refuseToWait(String place) {
        refuse("blocks at " + place + ", but its tasks run one at a time, so nothing can end the wait."
                + " Give each piece of work to process.executor() in place of a loop that waits for it");
    }

    private static String threadMaker() {
        return StackWalker.getInstance()
                .walk(frames -> frames.map(StackWalker.StackFrame::getClassName)
                        .filter(name -> !name.startsWith("java.") && !name.startsWith(RunningProcess.class.getName()))
                        .findFirst())
                .orElse("the JDK");
    }
}
