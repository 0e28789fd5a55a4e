package io.towtank.bench;

import io.towtank.core.Simulation;
import io.towtank.scenarios.Play;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Scenario;
import java.time.Duration;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** One component's work, with all that follows from it, on 500 nodes that run 5,000 pods of 50 Deployments. */
public class ComponentBench extends Suite {
    private static final int NODES = 500;
    private static final String WORKLOADS = Clusters.deployments(50, 100, "1");

    /** A cluster that has been played up to just before its step at one hour. */
    @State(Scope.Thread)
    @SuppressWarnings("NullAway.Init") // JMH calls the set-up.
    public abstract static class Running {
        private final Scenario scenario;
        private Play play;

        Running(String spec, String more) {
            this(NODES, spec, more);
        }

        Running(int nodes, String spec, String more) {
            scenario = Clusters.of(Clusters.pool(nodes, spec), WORKLOADS, more);
        }

        @Setup(Level.Invocation)
        public void start() {
            play = scenario.start(1);
            Simulation sim = play.simulation();
            sim.runFor(Duration.ofMinutes(59));
        }

        Result finish() {
            return passing(play.finish());
        }
    }

    /** Every pod is replaced. There are half as many nodes again, so that new pods need not wait for old ones to end. */
    public static class Rollout extends Running {
        public Rollout() {
            super(NODES * 3 / 2, """
                steps:
                - {at: 1h, restart: {target: deployment, selector: tier=web}}
                - {at: end, expect: {events: {reason: SuccessfulDelete}, count: {min: 5000}}}
                - {at: end, expect: {events: {reason: FailedScheduling}, count: 0}}
                """ + Clusters.allReady(5000), "");
        }
    }

    /** The descheduler starts, and runs three strategies once, and has to evict the pods of a tainted node. */
    public static class Descheduling extends Running {
        public Descheduling() {
            super("""
                steps:
                - {at: 0s, stopComponent: descheduler}
                - {at: 30m, patch: {target: node/pool-1, merge: {spec: {taints: [{key: k, effect: NoSchedule}]}}}}
                - {at: 1h, startComponent: descheduler}
                - {at: end, expect: {pods: {node: pool-1}, count: 0}}
                """ + Clusters.allReady(5000), Limits.POLICY);
        }
    }

    /** 4,000 more pods are too many for the nodes, and the autoscaler adds what is needed. */
    public static class ScalingUp extends Running {
        public ScalingUp() {
            super("""
                autoscaler: {flags: {scale-down-enabled: false}}
                steps:
                - {at: 1h, scale: {target: deployment, selector: tier=web, replicas: 180}}
                - {at: end, expect: {nodes: {ready: true}, count: {min: 563}}}
                """ + Clusters.allReady(9000), "");
        }
    }

    @Benchmark
    public Result rollout(Rollout cluster) {
        return cluster.finish();
    }

    @Benchmark
    public Result deschedulerPass(Descheduling cluster) {
        return cluster.finish();
    }

    @Benchmark
    public Result autoscalerScaleUp(ScalingUp cluster) {
        return cluster.finish();
    }
}
