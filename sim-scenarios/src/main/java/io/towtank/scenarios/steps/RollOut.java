package io.towtank.scenarios.steps;

import io.towtank.core.api.ApiServer;
import io.towtank.core.api.admission.Admission;
import io.towtank.core.api.admission.FullValidation;
import io.towtank.core.api.kinds.PodValidation;
import io.towtank.core.manifest.Document;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.rollouts.Rollouts;
import io.towtank.scenarios.targets.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code rollOut}: as {@code apply}; and at the next rest, it tries each new pod template that would wait to be tried. */
record RollOut(Step apply) implements Step {
    static final String NAME = "rollOut";

    static final StepKind KIND = new StepKind(
            NAME,
            "As apply, at rest. At the next rest it promotes an Argo Rollout, rolls out what waits behind a pause, a partition or"
                    + " OnDelete, and runs one pod of a workload that has none.",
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
        creates().forEach(object -> ConfigValues.check(object, stage));
        Map<Key<?>, Fields> before = templates(stage.server());
        DroppedObjects dropped = new DroppedObjects(stage.server(), creates());
        applyWithFullValidation(stage);
        dropped.gaps(stage.server()).forEach(stage.context()::report);
        List<Key<?>> changed = templates(stage.server()).entrySet().stream()
                .filter(each -> !each.getValue().equals(before.get(each.getKey())))
                .<Key<?>>map(Map.Entry::getKey)
                .toList();
        if (changed.stream().anyMatch(key -> mayWait(stage.server().get(key)))) {
            stage.atNextRest().accept(() -> changed.forEach(key -> tryTemplate(key, stage)));
        }
    }

    private void applyWithFullValidation(Stage stage) {
        Admission admission = stage.context().service(Admission.class);
        FullValidation validation = new FullValidation();
        admission.add(validation);
        try {
            apply.run(stage);
        } finally {
            admission.remove(validation);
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
                && (workload.kind().equals(Rollouts.KIND) || isHeld(workload) || isIdle(workload));
    }

    private static boolean isHeld(Unstructured workload) {
        return !released(workload.spec()).equals(workload.spec());
    }

    /** The spec without the pause, the partition or the OnDelete by which its rollout waits for a person. */
    private static Fields released(Fields spec) {
        Fields strategy = spec.object("updateStrategy");
        if (strategy.string("type", "").equals("OnDelete")) {
            return spec.with("updateStrategy", Fields.of("type", "RollingUpdate"));
        }
        if (strategy.object("rollingUpdate").number("partition", 0) > 0) {
            return spec.with("updateStrategy", strategy.edit("rollingUpdate", update -> update.with("partition", 0L)));
        }
        return spec.bool("paused", false) ? spec.without("paused") : spec;
    }

    private static boolean isIdle(Unstructured workload) {
        return List.of(Kind.DEPLOYMENT, Kind.STATEFUL_SET).contains(workload.kind()) && workload.replicas() == 0;
    }

    private static void tryTemplate(Key<?> key, Stage stage) {
        if (!(stage.server().get(key) instanceof Unstructured workload)) {
            return;
        }

        if (workload.kind().equals(Rollouts.KIND)) {
            if (!workload.status().bool("abort", false)) {
                stage.note("promotes " + Names.of(key));
                Rollouts.promoteFully(stage.simulation(), SteerRollout.nameOf(workload));
            }
        } else if (isIdle(workload)) {
            stage.note("runs one pod of " + Names.of(key));
            // Without its labels, the pod joins no Service or budget.
            Fields template = workload.spec()
                    .object("template")
                    .edit("metadata", metadata -> metadata.without("labels"))
                    .edit(
                            "spec",
                            spec -> withScratchClaims(spec, workload)
                                    .without(PodValidation.HOST_NAMES)
                                    .with("restartPolicy", "Never"));
            Fields job = TrialJobs.of(key.namespace(), key.name(), Fields.of("template", template));
            stage.simulation().applyDocuments(List.of(Document.of(job, NAME)));
        } else if (isHeld(workload)) {
            stage.note("lets the rollout of " + Names.of(key) + " go on");
            stage.edit(key, manifest -> manifest.edit("spec", RollOut::released));
        }
    }

    /** A Job has no claim templates, so empty volumes stand for them. */
    private static Fields withScratchClaims(Fields pod, Unstructured workload) {
        List<Fields> volumes = new ArrayList<>(pod.objects("volumes"));
        for (Fields claim : workload.spec().objects("volumeClaimTemplates")) {
            String name = claim.object("metadata").string("name", "");
            volumes.removeIf(volume -> name.equals(volume.get("name")));
            volumes.add(Fields.of("name", name, "emptyDir", Fields.EMPTY));
        }
        return pod.withUnlessZero("volumes", volumes);
    }
}
