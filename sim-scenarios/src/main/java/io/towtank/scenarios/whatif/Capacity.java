package io.towtank.scenarios.whatif;

import io.towtank.core.Manifests;
import io.towtank.core.manifest.Document;
import io.towtank.scenarios.Scenario;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * How many more of a pod fit into the cluster that a scenario leaves, with no pod preempted and no node added.
 *
 * <pre>{@code int room = Capacity.of(Scenario.load(Path.of("cluster.yaml")), Path.of("web.yaml")).fits();}</pre>
 *
 * @param workload as in {@code default/deployment/web}
 * @param byNode where the scheduler put them, sorted by the node's name
 * @param why what stops the next one, in the words of the scheduler or of admission
 */
public record Capacity(String workload, int fits, Map<String, Integer> byNode, String why, List<String> warnings) {
    /** For the one pod, or the one workload with a pod template, in that file. Its other objects are applied first. */
    public static Capacity of(Scenario cluster, Path workload) {
        return of(cluster, Manifests.read(workload), workload.toString(), cluster.seed());
    }

    /** The same for documents, which messages call by that name, and for any seed. */
    public static Capacity of(Scenario cluster, List<Document> workload, String name, long seed) {
        Specimen specimen = Specimen.among(workload, name);
        return new Filling(Baseline.of(cluster, seed), specimen).run();
    }
}
