package io.towtank.scenarios.operator;

import io.fabric8.kubernetes.client.utils.Utils;
import java.util.List;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Takes the place of the one scheduler that all fabric8 clients of a JVM share, for which there is no extension point.
 * A timer that a simulated operator sets runs in virtual time. All others run on the wall clock, as before.
 */
final class Fabric8Timers extends ScheduledThreadPoolExecutor {
    private static final String FABRIC8 = "io.fabric8.kubernetes.client.";

    private Fabric8Timers() {
        super(1, Daemons.named("fabric8-timers"));
        setRemoveOnCancelPolicy(true);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task is there only to be pending.
    static void install() {
        Object shared = Internals.getStatic(Utils.class, "SHARED_SCHEDULER");
        synchronized (shared) {
            if (!Internals.holds(shared, "executor", Fabric8Timers.class)) {
                Fabric8Timers timers = new Fabric8Timers();
                // fabric8 discards a scheduler that has nothing pending.
                timers.scheduleAtFixedRate(() -> {}, 1, 1, TimeUnit.DAYS);
                Internals.set(shared, "executor", timers);
            }
        }
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
        RunningProcess process = RunningProcess.current();
        if (process == null) {
            return super.schedule(task, delay, unit);
        }
        List<String> callers = StackWalker.getInstance()
                .walk(frames -> frames.filter(frame -> frame.getClassName().startsWith(FABRIC8))
                        .map(StackWalker.StackFrame::getMethodName)
                        .toList());
        VirtualExecutor timers = new VirtualExecutor(process);
        int periodic = callers.indexOf("scheduleWithVariableRate");
        if (callers.contains("waitUntilCondition")) {
            throw process.refuse("blocks until an object changes, but no time passes while its code runs."
                    + " React to the change in an informer, or look again later");
        } else if (periodic < 0) {
            return timers.schedule(task, delay, unit);
        } else if (callers.contains("scheduleResync")
                || callers.get(periodic + 1).equals("startWatcher")) {
            // Resyncs drives the first. The second renews a watch at a random time, which no handler sees.
            return timers.schedule(task, Long.MAX_VALUE, TimeUnit.NANOSECONDS);
        }
        throw process.refuse("uses a part of fabric8 that reads the wall clock, such as leader election or a scale"
                + " that waits. Turn it off for this test");
    }
}
