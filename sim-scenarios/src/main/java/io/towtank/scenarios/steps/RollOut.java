package io.towtank.scenarios.steps;

import io.towtank.core.api.ApiServer;
import io.towtank.core.api.Deletion;
import io.towtank.core.manifest.Document;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.rollouts.Rollouts;
import io.towtank.scenarios.targets.Names;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code rollOut}: as {@code apply}; and at the next rest, it tries each new pod template that would wait to be tried. */
record RollOut(Step apply) implements Step {
    static final String NAME = "rollOut";

    static final StepKind KIND = new StepKind(
            NAME,
            "As apply, at rest. At the next rest it promotes an Argo Rollout, replaces one pod under OnDelete, and runs one pod of"
                    + " a Deployment that has none.",
            Apply.KIND.type(),
            input -> new RollOut(Apply.read(input)));

    @Override
    public List<Document> creates() {
        return apply.creates();
    }

    @Override
    public boolean needsRest() {
        return true;
    }

    @Override
    public void run(Stage stage) {
        Map<Key<?>, Fields> before = templates(stage.server());
        apply.run(stage);
        List<Key<?>> changed = templates(stage.server()).entrySet().stream()
                .filter(each -> !each.getValue().equals(before.get(each.getKey())))
                .<Key<?>>map(Map.Entry::getKey)
                .toList();
        if (changed.stream().anyMatch(key -> mayWait(stage.server().get(key)))) {
            stage.atNextRest().accept(() -> changed.forEach(key -> tryTemplate(key, stage)));
        }
    }

    private static Map<Key<?>, Fields> templates(ApiServer server) {
        Map<Key<?>, Fields> templates = new LinkedHashMap<>();
        for (Kind<Unstructured> kind : List.of(Kind.DEPLOYMENT, Kind.STATEFUL_SET, Kind.DAEMON_SET, Rollouts.KIND)) {
            server.list(kind)
                    .forEach(workload ->
                            templates.put(workload.key(), workload.spec().object("template")));
        }
        return templates;
    }

    private static boolean mayWait(@Nullable ApiObject object) {
        return object instanceof Unstructured workload
                && (workload.kind().equals(Rollouts.KIND) || isOnDelete(workload) || isIdle(workload));
    }

    private static boolean isOnDelete(Unstructured workload) {
        return workload.spec().object("updateStrategy").string("type", "").equals("OnDelete");
    }

    private static boolean isIdle(Unstructured workload) {
        return workload.kind().equals(Kind.DEPLOYMENT) && workload.replicas() == 0;
    }

    private static void tryTemplate(Key<?> key, Stage stage) {
        if (!(stage.server().get(key) instanceof Unstructured workload)) {
            return;
        }
        List<Pod> pods = stage.simulation().availability().podsOf(key);
        if (workload.kind().equals(Rollouts.KIND) && !workload.status().bool("abort", false)) {
            stage.note("promotes " + Names.of(key));
            Rollouts.promoteFully(stage.simulation(), "rollout/" + key.namespace() + "/" + key.name());
        } else if (isOnDelete(workload) && pods.size() > 1) {
            Pod last = Collections.max(pods, Comparator.comparing(Pod::name));
            stage.note("replaces " + Names.of(last.key()));
            stage.server().delete(last.key(), Deletion.DEFAULT);
        } else if (isIdle(workload)) {
            stage.note("runs one pod of " + Names.of(key));
            // Without its labels, the pod joins no Service or budget.
            Fields template = workload.spec()
                    .object("template")
                    .edit("metadata", metadata -> metadata.without("labels"))
                    .edit("spec", spec -> spec.with("restartPolicy", "Never"));
            Fields job = TrialJobs.of(key.namespace(), key.name(), Fields.of("template", template));
            stage.simulation().applyDocuments(List.of(Document.of(job, NAME)));
        }
    }
}
