package io.towtank.bench;

import io.towtank.bench.Stopwatch.Lap;
import io.towtank.core.Simulation;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.scenarios.Play;
import io.towtank.scenarios.Scenario;
import java.time.Duration;
import java.util.Locale;

/** Single runs that are too large for JMH: Kubernetes' own size limit, and a month of churn. Set the heap with -Xmx. */
final class Limits {
    static final String POLICY = """
        ---
        apiVersion: descheduler/v1alpha2
        kind: DeschedulerPolicy
        maxNoOfPodsToEvictTotal: 25
        profiles:
          - name: default
            pluginConfig:
              - {name: RemoveDuplicates}
              - {name: RemovePodsViolatingNodeTaints}
              - {name: LowNodeUtilization, args: {thresholds: {cpu: 20}, targetThresholds: {cpu: 95}}}
            plugins:
              deschedule: {enabled: [RemovePodsViolatingNodeTaints]}
              balance: {enabled: [RemoveDuplicates, LowNodeUtilization]}
        """;

    private static final int REPLICAS = 100;

    private Limits() {}

    /** Takes {@code size} or {@code month}, and then optionally the number of nodes. */
    static void run(String[] args) {
        boolean month = args.length > 0 && args[0].equals("month");
        int nodes = args.length > 1 ? Integer.parseInt(args[1]) : month ? 1000 : 5000;
        if (month) {
            month(nodes);
        } else {
            System.out.println("to warm up:");
            size(nodes, 3 * nodes);
            size(nodes, 3 * nodes);
            System.out.println("measured:");
            size(nodes, 3 * nodes);
            size(nodes, 30 * nodes);
        }
    }

    /** Starts that many pods from Deployments, and then loses a third of the nodes, from every zone alike. */
    private static void size(int nodes, int pods) {
        String steps = "steps:\n- {at: 12h, failNode: {selector: towtank/node-group=pool, pick: " + nodes / 3 + "}}\n"
                + Clusters.allReady(pods);
        Scenario scenario =
                Clusters.of(Clusters.pool(nodes, steps), Clusters.deployments(pods / REPLICAS, REPLICAS, "250m"));
        Play[] play = new Play[1];
        Lap start = Stopwatch.time(() -> {
            play[0] = scenario.start(1);
            play[0].simulation().runFor(Duration.ofHours(11));
        });
        Simulation sim = play[0].simulation();
        if (sim.server().list(Kind.POD).stream().filter(Pod::isReady).count() != pods) {
            throw new IllegalStateException("not all pods were Ready before the nodes failed");
        }
        long heap = liveMebibytes();
        long entries = sim.journal().lastId();
        Lap loss = Stopwatch.time(() -> Suite.passing(play[0].finish()));
        System.out.printf(
                Locale.ROOT,
                "%d nodes, %d pods%n  start: %s, %.1f us of CPU a pod, %d journal entries, %d MiB live%n"
                        + "  losing a third of the nodes: %s, %d journal entries%n",
                nodes,
                pods,
                start,
                start.cpu() * 1e6 / pods,
                entries,
                heap,
                loss,
                sim.journal().lastId() - entries);
    }

    /** Each hour one Deployment is restarted, and another grows or shrinks so that nodes come and go. */
    private static void month(int nodes) {
        int deployments = Math.max(2, nodes * 12 / REPLICAS);
        StringBuilder spec = new StringBuilder("""
            duration: 30d
            # At the default threshold no node would ever be idle enough to go.
            autoscaler: {flags: {scale-down-utilization-threshold: 0.8}}
            descheduler: {interval: 10m}
            steps:
            """);
        for (int hour = 1; hour < 30 * 24; hour++) {
            int replicas = hour % 24 < 12 ? 5 * nodes : REPLICAS;
            spec.append("- {at: " + hour + "h, restart: {target: deployment/app-" + (1 + hour % (deployments - 1))
                    + "}}\n");
            spec.append("- {at: " + hour + "h, scale: {target: deployment/app-0, replicas: " + replicas + "}}\n");
        }
        Scenario scenario = Clusters.of(
                Clusters.pool(nodes, spec.toString()), Clusters.deployments(deployments, REPLICAS, "1"), POLICY);
        Simulation sim = scenario.start(1).simulation();
        Turnover turnover = new Turnover();
        sim.journal().subscribe(turnover);
        for (int day = 5; day <= 30; day += 5) {
            turnover.reset();
            Lap lap = Stopwatch.time(() -> sim.runFor(Duration.ofDays(5)));
            System.out.printf(Locale.ROOT, "to day %d: %s, %s, %d MiB live%n", day, lap, turnover, liveMebibytes());
            if (!turnover.isComplete()) {
                throw new IllegalStateException("the cluster has gone quiet, so the figures say nothing");
            }
        }
        sim.warnings().forEach(warning -> System.out.println("warning: " + warning));
    }

    static double secondsSince(long nanoTime) {
        return (System.nanoTime() - nanoTime) / 1e9;
    }

    private static long liveMebibytes() {
        System.gc();
        return (Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory()) >> 20;
    }
}
