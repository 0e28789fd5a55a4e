package io.towtank.bench;

import io.towtank.core.Simulation;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.engine.loop.EventLoop;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;

/** The bare loop: a thousand timers are pending, and each sets another for a random moment. */
public class EventLoopBench extends Suite {
    private static final int PENDING = 1000;
    private static final int EVENTS = 1_000_000;

    private static final class Ticker implements Runnable {
        private final ActorContext context;
        private int left = EVENTS - PENDING;

        Ticker(ActorContext context) {
            this.context = context;
            for (int i = 0; i < PENDING; i++) {
                context.after(i, this);
            }
        }

        @Override
        public void run() {
            if (left-- > 0) {
                context.after(context.random().nextInt(1_000_000), this);
            }
        }
    }

    @Benchmark
    @BenchmarkMode(Mode.Throughput)
    @OutputTimeUnit(TimeUnit.SECONDS)
    @OperationsPerInvocation(EVENTS)
    public long events() {
        Simulation sim = Simulation.builder()
                .components()
                .withActor("ticker", Ticker::new)
                .build();
        sim.runUntilSettled(Duration.ofHours(1));
        return sim.service(EventLoop.class).handled();
    }
}
