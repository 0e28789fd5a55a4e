package io.towtank.scenarios.operator;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.config.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.config.ControllerConfigurationOverrider;
import io.javaoperatorsdk.operator.processing.Controller;
import io.javaoperatorsdk.operator.processing.event.Event;
import io.javaoperatorsdk.operator.processing.event.EventSourceManager;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.rate.LinearRateLimiter;
import io.javaoperatorsdk.operator.processing.event.rate.RateLimiter;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.polling.PerResourcePollingEventSource;
import io.javaoperatorsdk.operator.processing.event.source.polling.PollingEventSource;
import io.javaoperatorsdk.operator.processing.event.source.timer.TimerEventSource;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.engine.Timer;
import io.towtank.core.engine.Urgency;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TimerTask;
import java.util.concurrent.TimeUnit;

/** Moves a controller's retries, reschedules, rate limit and polling into virtual time. */
final class SdkTimers {
    private SdkTimers() {}

    static <P extends HasMetadata> void replace(Controller<P> controller, RunningProcess process) {
        EventSourceManager<P> manager = controller.getEventSourceManager();
        Reschedules<P> reschedules = new Reschedules<>(controller, process);
        reschedules.setEventHandler(controller.getEventProcessor());
        Internals.set(Internals.get(manager, "eventSources"), "retryAndRescheduleTimerEventSource", reschedules);
        for (EventSource<?, P> source : manager.getRegisteredEventSources()) {
            if (source instanceof PerResourcePollingEventSource<?, ?, ?>) {
                Internals.set(source, "executorService", new VirtualExecutor(process));
            } else if (source instanceof PollingEventSource<?, ?, ?>) {
                Internals.<java.util.Timer>get(source, "timer").cancel();
                process.threadEnded(PollingEventSource.class);
                Internals.set(source, "timer", new PollTimer(process));
            }
        }
    }

    static <P extends HasMetadata> ControllerConfiguration<P> withVirtualRateLimit(
            ControllerConfiguration<P> configuration, RunningProcess process) {
        return configuration.getRateLimiter() instanceof LinearRateLimiter limit && limit.isActivated()
                ? ControllerConfigurationOverrider.override(configuration)
                        .withRateLimiter(new RateLimit(limit, process.context()))
                        .build()
                : configuration;
    }

    private static final class Reschedules<P extends HasMetadata> extends TimerEventSource<P> {
        private final RunningProcess process;
        private final long maxInterval;
        private final Map<ResourceID, Timer> timers = new HashMap<>();

        Reschedules(Controller<P> controller, RunningProcess process) {
            super(
                    "RetryAndRescheduleTimerEventSource",
                    controller.getConfiguration().triggerReconcilerOnAllEvents());
            this.process = process;
            this.maxInterval = controller
                    .getConfiguration()
                    .maxReconciliationInterval()
                    .map(Duration::toMillis)
                    .orElse(-1L);
        }

        @Override
        public void scheduleOnce(ResourceID id, long millis) {
            cancelOnceSchedule(id);
            long now = process.context().now();
            long due = now + Math.min(TimeUnit.MILLISECONDS.toNanos(millis), Long.MAX_VALUE - now);
            // The longest interval between reconciliations is a resync, which must not keep a cluster from settling.
            timers.put(id, process.at(due, millis == maxInterval ? Urgency.RETRY : Urgency.WORK, () -> {
                timers.remove(id);
                getEventHandler().handleEvent(new Event(id));
            }));
        }

        @Override
        public void cancelOnceSchedule(ResourceID id) {
            Timer timer = timers.remove(id);
            if (timer != null) {
                timer.cancel();
            }
        }

        @Override
        public void start() {
            // The superclass would start a thread.
        }

        @Override
        public void stop() {
            timers.values().forEach(Timer::cancel);
        }

        @Override
        public boolean isRunning() {
            return true;
        }
    }

    private record RateLimit(LinearRateLimiter limit, ActorContext context) implements RateLimiter<Window> {
        @Override
        public Window initState() {
            return new Window(context.now());
        }

        @Override
        public Optional<Duration> isLimited(RateLimiter.RateLimitState state) {
            Window window = (Window) state;
            long age = context.now() - window.start;
            if (window.count >= limit.getLimitForPeriod()) {
                if (age <= limit.getRefreshPeriod().toNanos()) {
                    // The SDK waits for as long as the window has lasted, not for what is left of it.
                    return Optional.of(Duration.ofNanos(age));
                }
                window.start = context.now();
                window.count = 0;
            }
            window.count++;
            return Optional.empty();
        }
    }

    private static final class Window implements RateLimiter.RateLimitState {
        long start;
        int count;

        Window(long start) {
            this.start = start;
        }
    }

    private static final class PollTimer extends java.util.Timer {
        private final VirtualExecutor executor;

        PollTimer(RunningProcess process) {
            super(true);
            super.cancel();
            process.threadEnded(PollTimer.class);
            this.executor = new VirtualExecutor(process);
        }

        @Override
        @SuppressWarnings("FutureReturnValueIgnored") // The SDK's task handles its own errors.
        public void schedule(TimerTask task, long delay, long period) {
            executor.scheduleAtFixedRate(task, delay, period, TimeUnit.MILLISECONDS);
        }

        @Override
        public void cancel() {
            executor.shutdown();
        }
    }
}
