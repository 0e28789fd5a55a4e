package io.towtank.scenarios.whatif;

import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.HelmHooks;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Gangs;
import io.towtank.core.model.Position;
import java.util.ArrayList;
import java.util.List;

/**
 * The pod whose copies are counted.
 *
 * @param workload the document that has it
 * @param others what came with it, such as its PriorityClass
 */
record Specimen(Document workload, List<Document> others) {
    private static final List<String> KINDS = List.of(
            "Pod", "Deployment", "ReplicaSet", "StatefulSet", "Job", "CronJob", "ReplicationController", "Rollout");

    static Specimen among(List<Document> documents, String origin) {
        List<Document> others = new ArrayList<>(documents);
        others.removeIf(document -> KINDS.contains(document.kind()));
        List<Document> found = documents.stream()
                .filter(document -> KINDS.contains(document.kind()))
                // A Rollout may take its template from a Deployment beside it.
                .filter(document -> !document.kind().equals("Rollout")
                        || !document.input().get("spec").has("workloadRef"))
                .toList();
        if (!found.stream().allMatch(HelmHooks::runsToCompletion)) {
            found = found.stream()
                    .filter(each -> !HelmHooks.runsToCompletion(each))
                    .toList();
        }
        if (found.isEmpty()) {
            throw new BadInputException(Position.of(origin), "holds no workload: one of " + String.join(", ", KINDS));
        }
        if (found.size() > 1) {
            throw new BadInputException(
                    found.get(1).position(),
                    "a second workload; give one at a time, as `helm template --show-only` does. The first is at "
                            + found.get(0).position());
        }
        return new Specimen(found.get(0), others);
    }

    /** The pod, or the workload's template. */
    Input template() {
        Input spec = workload.input().get("spec");
        return switch (workload.kind()) {
            case "Pod" -> workload.input();
            case "CronJob" -> spec.get("jobTemplate").get("spec").get("template");
            default -> spec.get("template");
        };
    }

    /** Kueue takes the queue from the workload, and holds back its pods. */
    private Fields labels() {
        String queue = "kueue.x-k8s.io/queue-name";
        // The copies come one at a time, so they cannot wait for the rest of a gang.
        Fields own = template().get("metadata").get("labels").fields().without(Gangs.LABEL);
        return own.has(queue)
                ? own
                : own.with(
                        queue,
                        workload.input().get("metadata").get("labels").fields().get(queue));
    }

    /** A pod of that name that the scheduler must place and that never ends, in the template's place in its file. */
    Document pod(String namespace, String name, Fields owner) {
        Fields spec = template()
                .get("spec")
                .fields()
                .without("nodeName")
                .without("ephemeralContainers")
                .without("activeDeadlineSeconds");
        List<Object> volumes = new ArrayList<>(template().get("spec").get("volumes").elements().stream()
                .map(Input::fields)
                .toList());
        // Each pod of a StatefulSet has claims of its own, as it has with ephemeral volumes.
        for (Input claim :
                workload.input().get("spec").get("volumeClaimTemplates").elements()) {
            Fields ephemeral = Fields.of(
                    "volumeClaimTemplate", Fields.of("spec", claim.get("spec").fields()));
            volumes.add(Fields.of("name", claim.get("metadata").get("name").string(), "ephemeral", ephemeral));
        }
        Fields metadata = Fields.of("name", name, "namespace", namespace, "ownerReferences", List.of(owner))
                // An annotation comes before any of the scenario's behaviours.
                .with("annotations", Fields.of("towtank/run-for", "never"))
                .withUnlessZero("labels", labels());
        return template()
                .document()
                .withContent(Fields.of(
                        "apiVersion",
                        "v1",
                        "kind",
                        "Pod",
                        "metadata",
                        metadata,
                        "spec",
                        spec.withUnlessZero("volumes", volumes)));
    }
}
