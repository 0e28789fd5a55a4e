package io.towtank.core.api.admission;

import io.towtank.core.api.kinds.PodDefaults;
import io.towtank.core.api.kinds.PodValidation;
import io.towtank.core.api.rules.AdmissionPlugin;
import io.towtank.core.api.store.Storage;
import io.towtank.core.manifest.reader.Memo;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Conditions;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Defaults and mutates a new pod: LimitRanger, Priority, DefaultTolerationSeconds and RuntimeClass, once per spec. */
final class PodAdmission implements AdmissionPlugin {
    private static final List<String> RUNNING =
            List.of("Initialized", Condition.READY, "ContainersReady", Condition.POD_SCHEDULED);

    private static final String CLAIM = "persistentVolumeClaim";
    private static final String ANY_CLAIM = "claim";

    private final Storage storage;
    private final PodClasses classes;

    private final Memo<Fields, Admitted> admitted = new Memo<>();
    private final Memo<Fields, Fields> folded = new Memo<>();

    /** The inputs besides the spec, and then the result. */
    private record Admitted(
            long classesVersion,
            List<Unstructured> ranges,
            boolean snapshot,
            boolean mirror,
            Fields spec,
            @Nullable String rangerNote) {}

    PodAdmission(Storage storage, PodClasses classes) {
        this.storage = storage;
        this.classes = classes;
    }

    @Override
    public ApiObject mutate(ApiObject object, Request request) {
        return object instanceof Pod pod ? admit(pod, request.snapshot()) : object;
    }

    private Pod admit(Pod given, boolean snapshot) {
        long version = Math.max(storage.lastChange(Kind.PRIORITY_CLASS), storage.lastChange(Kind.RUNTIME_CLASS));
        List<Unstructured> ranges = snapshot ? List.of() : storage.list(Kind.LIMIT_RANGE, given.namespace());
        Pod pod = given;
        try {
            Admitted known = admitted(given, given.specFields(), snapshot, version, ranges);
            pod = pod.withSpec(withLabelKeys(known.spec(), given.labels()));
            if (known.rangerNote() != null) {
                pod = pod.withMeta(pod.meta().withAnnotation(LimitRanger.ANNOTATION, known.rangerNote()));
            }
        } catch (BadInputException problem) {
            throw problem.under("spec");
        }
        return withConditions(pod, snapshot);
    }

    private Admitted admitted(Pod pod, Fields spec, boolean snapshot, long version, List<Unstructured> ranges) {
        Admitted known = admitted.get(spec);
        if (known != null
                && known.classesVersion() == version
                && known.snapshot() == snapshot
                && known.mirror() == pod.isMirror()
                && known.ranges().equals(ranges)) {
            return known;
        }
        if (spec.get("hostname") instanceof String hostname && !hostname.isEmpty()) {
            // No plugin reads the host name or claim names, in which a StatefulSet's or Indexed Job's pods differ.
            List<Fields> own = spec.objects("volumes");
            Fields shared = spec.without("hostname").withUnlessZero("volumes", withClaims(own, index -> ANY_CLAIM));
            Admitted rest = admitted(pod, shared, snapshot, version, ranges);
            List<Fields> volumes = withClaims(rest.spec().objects("volumes"), index -> claimOf(own.get(index)));
            Fields whole = PodValidation.withIdentity(rest.spec(), hostname, volumes);
            return new Admitted(version, ranges, snapshot, pod.isMirror(), whole, rest.rangerNote());
        }
        if (spec.has("affinity")) {
            // No plugin reads the affinity, and each pod of a DaemonSet has its own.
            Admitted rest = admitted(pod, spec.without("affinity"), snapshot, version, ranges);
            Fields whole = PodValidation.withAffinity(rest.spec(), spec.object("affinity"));
            known = new Admitted(version, ranges, snapshot, pod.isMirror(), whole, rest.rangerNote());
        } else {
            known = compute(pod, spec, snapshot, version, ranges);
        }
        admitted.put(spec, known);
        return known;
    }

    /** Renames the claims that the volumes name, each by its volume's index. */
    private static List<Fields> withClaims(List<Fields> volumes, IntFunction<String> names) {
        List<Fields> renamed = new ArrayList<>(volumes);
        for (int i = 0; i < volumes.size(); i++) {
            Fields volume = volumes.get(i);
            if (!claimOf(volume).isEmpty()) {
                renamed.set(i, volume.with(CLAIM, volume.object(CLAIM).with("claimName", names.apply(i))));
            }
        }
        return renamed;
    }

    /** Empty also for a malformed volume, which is left to validation. */
    private static String claimOf(Fields volume) {
        return volume.get(CLAIM) instanceof Fields source && source.get("claimName") instanceof String name ? name : "";
    }

    private Admitted compute(Pod pod, Fields given, boolean snapshot, long version, List<Unstructured> ranges) {
        List<String> notes = new ArrayList<>();
        Fields spec = LimitRanger.withDefaults(PodDefaults.ofPod(given), ranges, notes);
        spec = PodDefaults.withTolerations(classes.withPriority(pod.key(), spec, snapshot), pod.isMirror());
        spec = classes.withRuntime(pod.key(), spec, snapshot);
        PodValidation.check(spec);
        String note = notes.isEmpty() ? null : "LimitRanger plugin set: " + String.join("; ", notes);
        return new Admitted(version, ranges, snapshot, pod.isMirror(), spec, note);
    }

    private Fields withLabelKeys(Fields spec, Labels labels) {
        Fields affinity = spec.object("affinity");
        if (!affinity.has("podAffinity")
                && !affinity.has("podAntiAffinity")
                && !spec.has("topologySpreadConstraints")) {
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
