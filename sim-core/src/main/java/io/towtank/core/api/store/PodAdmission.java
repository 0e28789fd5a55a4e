package io.towtank.core.api.store;

import io.towtank.core.manifest.reader.Memo;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Conditions;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Defaults, admits and validates the spec of a new pod, once for all pods that bring the same. */
final class PodAdmission {
    private static final List<String> NODE_TROUBLES = List.of(Taint.NOT_READY, Taint.UNREACHABLE);
    private static final int TROUBLE_SECONDS = 300;
    private static final List<String> RUNNING =
            List.of("Initialized", Condition.READY, "ContainersReady", Condition.POD_SCHEDULED);

    private final Storage storage;
    private final PodClasses classes;
    private final ByNamespace limitRanges;

    private final Memo<Fields, Admitted> admitted = new Memo<>();
    private final Memo<Fields, Fields> folded = new Memo<>();

    /** The outcome for a spec, after all else that it depends on. */
    private record Admitted(
            long classesVersion,
            List<Unstructured> ranges,
            boolean snapshot,
            boolean mirror,
            Fields spec,
            @Nullable String rangerNote) {}

    PodAdmission(Storage storage, PodClasses classes, ByNamespace limitRanges) {
        this.storage = storage;
        this.classes = classes;
        this.limitRanges = limitRanges;
    }

    Pod admit(Pod given, boolean snapshot) {
        long version = Math.max(storage.lastChange(Kind.PRIORITY_CLASS), storage.lastChange(Kind.RUNTIME_CLASS));
        List<Unstructured> ranges = snapshot ? List.of() : limitRanges.in(given.namespace());
        Pod pod = given;
        try {
            Admitted known = admitted.get(given.specFields());
            if (known == null
                    || known.classesVersion() != version
                    || known.snapshot() != snapshot
                    || known.mirror() != given.isMirror()
                    || !known.ranges().equals(ranges)) {
                known = workOut(given, snapshot, version, ranges);
                admitted.put(given.specFields(), known);
            }
            pod = pod.withSpec(withLabelKeys(known.spec(), given.labels()));
            if (known.rangerNote() != null) {
                pod = pod.withMeta(pod.meta().withAnnotation(LimitRanger.ANNOTATION, known.rangerNote()));
            }
        } catch (BadInputException problem) {
            throw problem.under("spec");
        }
        return withConditions(pod, snapshot);
    }

    /** A changed pod gets again what admission gave it, since a manifest that is applied anew lacks that. */
    static Pod readmit(Pod before, Pod after) {
        Fields old = before.specFields();
        Fields spec = Edits.fill(
                withTolerations(after.specFields(), after.isMirror()),
                Fields.of("priority", old.get("priority"), "preemptionPolicy", old.get("preemptionPolicy")));
        Fields refolded = PodDefaults.withLabelKeys(spec, before.labels());
        boolean samePlacement = Objects.equals(spec.get("affinity"), old.get("affinity"))
                && spec.list("topologySpreadConstraints").equals(old.list("topologySpreadConstraints"));
        spec = samePlacement ? spec : refolded;
        return after.withSpec(spec.equals(old) ? old : spec);
    }

    private Admitted workOut(Pod pod, boolean snapshot, long version, List<Unstructured> ranges) {
        List<String> notes = new ArrayList<>();
        Fields spec = LimitRanger.withDefaults(PodDefaults.ofPod(pod.specFields()), ranges, notes);
        spec = withTolerations(classes.withPriority(pod.key(), spec, snapshot), pod.isMirror());
        spec = classes.withRuntime(pod.key(), spec, snapshot);
        PodRules.check(spec);
        LimitRanger.checkPod(pod.key(), PodSpec.of(spec), ranges);

        String note = notes.isEmpty() ? null : "LimitRanger plugin set: " + String.join("; ", notes);
        return new Admitted(version, ranges, snapshot, pod.isMirror(), spec, note);
    }

    private Fields withLabelKeys(Fields spec, Labels labels) {
        if (!spec.has("affinity") && !spec.has("topologySpreadConstraints")) {
            return spec;
        }
        Fields result = PodDefaults.withLabelKeys(spec, labels);
        if (result.equals(spec)) {
            return spec;
        }
        Fields known = folded.get(result);
        if (known == null) {
            folded.put(result, result);
        }
        return known == null ? result : known;
    }

    /** DefaultTolerationSeconds. A mirror pod bears every NoExecute taint, and so gains neither of the two. */
    private static Fields withTolerations(Fields given, boolean mirror) {
        Fields spec = mirror
                ? Edits.including(given, "tolerations", Fields.of("operator", "Exists", "effect", "NoExecute"))
                : given;
        for (String trouble : NODE_TROUBLES) {
            boolean covered = false;
            for (Fields toleration : spec.objects("tolerations")) {
                String key = toleration.string("key", "");
                String effect = toleration.string("effect", "");
                covered |= (key.isEmpty() || key.equals(trouble)) && (effect.isEmpty() || effect.equals("NoExecute"));
            }
            if (!covered) {
                spec = Edits.including(
                        spec,
                        "tolerations",
                        Fields.of(
                                "key",
                                trouble,
                                "operator",
                                "Exists",
                                "effect",
                                "NoExecute",
                                "tolerationSeconds",
                                TROUBLE_SECONDS));
            }
        }
        return spec;
    }

    private static Pod withConditions(Pod pod, boolean snapshot) {
        if (!pod.status().conditions().all().isEmpty()) {
            return pod;
        }
        long created = pod.meta().creationTime();
        if (snapshot && pod.isBound() && pod.phase() == Phase.RUNNING) {
            long since = pod.status().startTime() == Times.NEVER
                    ? created
                    : pod.status().startTime();
            List<Condition> all = new ArrayList<>(RUNNING.size());
            RUNNING.forEach(type -> all.add(Condition.of(type, true, since)));
            return pod.withStatus(pod.status().withConditions(new Conditions(all)));
        }
        return pod.spec().schedulingGates().isEmpty()
                ? pod
                : pod.withCondition(Condition.of(
                        Condition.POD_SCHEDULED,
                        false,
                        "SchedulingGated",
                        "Scheduling is blocked due to non-empty scheduling gates",
                        created));
    }
}
