package io.towtank.bench;

import io.towtank.scenarios.Result;
import io.towtank.scenarios.Scenario;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;

/** Whole runs of bundled scenarios, each with another seed, as a sweep plays them. */
public class IncidentBench extends Suite {
    private final Scenario race = Scenario.bundled("max-pods-static-pod-race");
    private final Scenario cascade = Scenario.bundled("two-node-cascade");
    private long seed;

    @Benchmark
    @BenchmarkMode(Mode.Throughput)
    @OutputTimeUnit(TimeUnit.SECONDS)
    public Result race() {
        return race.play(++seed);
    }

    @Benchmark
    public Result cascadeWeek() {
        return cascade.play(++seed);
    }
}
