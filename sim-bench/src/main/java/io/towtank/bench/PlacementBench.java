package io.towtank.bench;

import io.towtank.scenarios.Result;
import io.towtank.scenarios.Scenario;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** Creates a workload's nodes and pods, places the pods and starts them. Basic at 5,000 nodes has 10,000 pods. */
@SuppressWarnings("NullAway.Init") // JMH fills the fields.
public class PlacementBench extends Suite {
    @Param({"basic", "spread", "anti-affinity", "preemption", "mixed"})
    public String workload;

    @Param({"500", "5000"})
    public int nodes;

    private String json;
    private Scenario scenario;

    @Setup(Level.Trial)
    public void write() {
        json = Workload.named(workload, nodes).toJson();
    }

    /** Parsed afresh each time, so that no run inherits what another has compiled. */
    @Setup(Level.Invocation)
    public void parse() {
        scenario = Scenario.parse(json);
    }

    @Benchmark
    public Result placeAndStart() {
        return passing(scenario.play());
    }
}
