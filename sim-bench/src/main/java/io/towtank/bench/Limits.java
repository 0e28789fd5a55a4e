package io.towtank.bench;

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
        long began = System.nanoTime();
        Play play = scenario.start(1);
        play.simulation().runFor(Duration.ofHours(11));
        double start = secondsSince(began);
        long ready = play.simulation().server().list(Kind.POD).stream()
                .filter(Pod::isReady)
                .count();
        long heap = liveMebibytes();
        began = System.nanoTime();
        Suite.passing(play.finish());
        System.out.printf(
                Locale.ROOT,
                "%d nodes, %d of %d pods Ready: start %.2f s, %.1f us a pod, %d MiB live; losing a third of the nodes"
                        + " %.2f s%n",
                nodes,
                ready,
                pods,
                start,
                start * 1e6 / pods,
                heap,
                secondsSince(began));
    }

    /** Each hour one Deployment is restarted, and another grows or shrinks so that nodes come and go. */
    private static void month(int nodes) {
        int deployments = Math.max(2, nodes * 12 / REPLICAS);
        StringBuilder spec = new StringBuilder("duration: 30d\nautoscaler: {}\ndescheduler: {interval: 10m}\nsteps:\n");
        for (int hour = 1; hour < 30 * 24; hour++) {
            int replicas = hour % 24 < 12 ? 5 * nodes : REPLICAS;
            spec.append("- {at: " + hour + "h, restart: {target: deployment/app-" + (1 + hour % (deployments - 1))
                    + "}}\n");
            spec.append("- {at: " + hour + "h, scale: {target: deployment/app-0, replicas: " + replicas + "}}\n");
        }
        Scenario scenario = Clusters.of(
                Clusters.pool(nodes, spec.toString()), Clusters.deployments(deployments, REPLICAS, "1"), POLICY);
        Simulation sim = scenario.start(1).simulation();
        for (int day = 5; day <= 30; day += 5) {
            long began = System.nanoTime();
            sim.runFor(Duration.ofDays(5));
            double seconds = secondsSince(began);
            System.out.printf(
                    Locale.ROOT,
                    "day %d: %.1f s, %d journal entries so far, %d MiB live%n",
                    day,
                    seconds,
                    sim.journal().lastId(),
                    liveMebibytes());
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
