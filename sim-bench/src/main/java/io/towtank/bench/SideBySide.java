package io.towtank.bench;

import io.towtank.bench.real.ControlPlane;
import io.towtank.core.model.Fields;
import io.towtank.scenarios.Scenario;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Places each workload with the real control plane and with Towtank, one after the other, and compares the times. */
final class SideBySide {
    private static final int WARM_RUNS = 10;
    private static final int CLIENTS = 4;
    private static final int MOST_SECONDS = 900;

    private SideBySide() {}

    /** Takes the folder of the binaries, and then optionally the number of nodes and the names of workloads. */
    static void run(String[] args) throws Exception {
        if (args.length == 0) {
            System.err.println("usage: side-by-side FOLDER-WITH-ETCD-AND-KUBERNETES [NODES [WORKLOAD...]]");
            System.exit(2);
        }
        int nodes = args.length > 1 ? Integer.parseInt(args[1]) : 5000;
        for (String name : args.length > 2 ? List.of(args).subList(2, args.length) : Workload.NAMES) {
            Workload workload = Workload.named(name, nodes);
            double simulated = simulate(workload);
            try (ControlPlane plane = new ControlPlane(Path.of(args[0]))) {
                long began = System.nanoTime();
                plane.boot("ServiceAccount");
                double boot = Limits.secondsSince(began);
                double real = place(workload, plane);
                System.out.printf(
                        Locale.ROOT,
                        "%s, %d pods: real %.1f s (after %.1f s to start), simulated %.3f s, %.0f times as fast%n",
                        name,
                        workload.pending().size(),
                        real,
                        boot,
                        simulated,
                        real / simulated);
            }
        }
    }

    /** The best of several runs, from the parsed objects until all pods run. */
    private static double simulate(Workload workload) {
        String json = workload.toJson();
        double best = Double.MAX_VALUE;
        for (int run = 0; run < WARM_RUNS; run++) {
            Scenario scenario = Scenario.parse(json);
            long began = System.nanoTime();
            Suite.passing(scenario.play());
            best = Math.min(best, Limits.secondsSince(began));
        }
        return best;
    }

    /** From creating the first object until the scheduler has bound the last pod. No pod is started. */
    private static double place(Workload workload, ControlPlane plane)
            throws IOException, InterruptedException, ExecutionException {
        long began = System.nanoTime();
        create(workload.cluster(), plane);
        create(workload.pending(), plane);
        plane.startScheduler(Fields.of("clientConnection", Fields.of("qps", 5000, "burst", 5000)));
        while (scheduled(plane.schedulerMetrics()) < workload.pending().size()) {
            if (Limits.secondsSince(began) > MOST_SECONDS) {
                throw new IOException("the real scheduler did not place every pod in " + MOST_SECONDS + " s");
            }
            Thread.sleep(250);
        }
        return Limits.secondsSince(began);
    }

    private static void create(List<Fields> objects, ControlPlane plane)
            throws InterruptedException, ExecutionException {
        List<Callable<String>> calls = new ArrayList<>();
        objects.forEach(object -> calls.add(() -> create(object, plane)));
        ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
        try {
            for (Future<String> call : clients.invokeAll(calls)) {
                call.get();
            }
        } finally {
            clients.shutdownNow();
        }
    }

    private static String create(Fields object, ControlPlane plane) throws IOException, InterruptedException {
        String kind = object.string("kind", "");
        String collection =
                switch (kind) {
                    case "Node" -> "/api/v1/nodes";
                    case "Pod" -> "/api/v1/namespaces/default/pods";
                    default -> "/apis/scheduling.k8s.io/v1/priorityclasses";
                };
        String created = plane.call("POST", collection, object);
        if (!kind.equals("Pod") || !object.has("status")) {
            return created;
        }
        String status = collection + "/" + object.object("metadata").string("name") + "/status";
        return plane.call("PATCH", status, Fields.of("status", object.object("status")));
    }

    private static double scheduled(String metrics) {
        return metrics.lines()
                .filter(line ->
                        line.startsWith("scheduler_schedule_attempts_total{") && line.contains("result=\"scheduled\""))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
    }
}
