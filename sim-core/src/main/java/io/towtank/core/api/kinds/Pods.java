package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Validation.forbidden;
import static io.towtank.core.api.rules.Validation.under;

import io.towtank.core.api.rules.Column;
import io.towtank.core.api.rules.Columns;
import io.towtank.core.api.rules.Edits;
import io.towtank.core.api.rules.KindRules;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodAffinity;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.QosClass;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Requirement;
import io.towtank.core.model.Resizes;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Times;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

final class Pods extends KindRules<Pod> {
    private static final Quantity ONE = Quantity.parse(1L);
    private static final Map<String, Quantity> COUNT_ONLY = Map.of("count/pods", ONE);
    private static final List<String> COMPUTE = List.of(Resources.CPU, Resources.MEMORY, Resources.EPHEMERAL_STORAGE);

    private record PodUsage(Map<String, Quantity> amounts) {}

    Pods() {
        super(Kind.POD);
        addPluralQuota();
        addSubresources("status", "binding", "eviction", PodResizeRules.SUBRESOURCE);
        addCategory("all");
        addSelectableFields("spec.nodeName", "spec.restartPolicy", "spec.schedulerName", "spec.serviceAccountName");
        addSelectableFields("spec.hostNetwork", "status.phase", "status.podIP", "status.nominatedNodeName");
    }

    @Override
    public Pod withDefaults(Pod pod) {
        try {
            return pod.withSpec(PodDefaults.ofPod(pod.specFields()));
        } catch (BadInputException problem) {
            throw problem.under("spec");
        }
    }

    /** A changed pod gets again what admission gave it, since a manifest that is applied anew lacks that. */
    @Override
    public Pod prepareUpdate(Pod before, Pod after) {
        Fields old = before.specFields();
        Fields spec = Edits.fill(
                PodDefaults.withTolerations(after.specFields(), after.isMirror()),
                Fields.of("priority", old.get("priority"), "preemptionPolicy", old.get("preemptionPolicy")));
        Fields refolded = PodDefaults.withLabelKeys(spec, before.labels());
        boolean samePlacement = Objects.equals(spec.get("affinity"), old.get("affinity"))
                && spec.list("topologySpreadConstraints").equals(old.list("topologySpreadConstraints"));
        spec = samePlacement ? spec : refolded;
        return after.withSpec(spec.equals(old) ? old : spec);
    }

    @Override
    public void validate(Pod pod) {
        under("spec", () -> PodValidation.check(pod.specFields()));
    }

    @Override
    public void validateCreate(Pod pod, boolean snapshot) {
        validate(pod);
        if (pod.isBound() && !pod.spec().schedulingGates().isEmpty()) {
            throw forbidden("spec.nodeName", "cannot be set until all schedulingGates have been cleared");
        }
    }

    @Override
    public void validateUpdate(Pod before, Pod after) {
        validate(after);
        under("spec", () -> PodValidation.checkChange(before.specFields(), after.specFields()));
    }

    @Override
    public void validateStatusAndMetadata(Pod before, Pod after) {
        if (!before.nodeName().equals(after.nodeName())) {
            throw forbidden("spec.nodeName", "pod updates may not change it");
        }
    }

    @Override
    public boolean sameContent(Pod before, Pod after) {
        return before.specFields().equals(after.specFields());
    }

    @Override
    public Fields generationFields(Pod pod) {
        return pod.specFields();
    }

    @Override
    public String fieldValue(Pod pod, String field) {
        return switch (field) {
            case "spec.nodeName" -> pod.nodeName();
            case "status.phase" -> pod.phase().toString();
            case "spec.hostNetwork" -> Boolean.toString(pod.specFields().bool("hostNetwork", false));
            default -> super.fieldValue(pod, field);
        };
    }

    @Override
    public boolean usesQuota(String resource) {
        return super.usesQuota(resource)
                || COMPUTE.contains(resource)
                || (Stream.of("hugepages-", "requests.", "limits.").anyMatch(resource::startsWith)
                        && !resource.equals("requests.storage"));
    }

    @Override
    public Map<String, Quantity> quotaUsage(Pod pod, long now) {
        return pod.isFinished() || now > chargedUntil(pod)
                ? COUNT_ONLY
                : Resizes.counted(pod)
                        .specFields()
                        .decoded(PodUsage.class, Pods::podUsage)
                        .amounts();
    }

    private static PodUsage podUsage(Fields fields) {
        PodSpec spec = PodSpec.of(fields);
        Map<String, Quantity> usage = new TreeMap<>(COUNT_ONLY);
        usage.put(Resources.PODS, ONE);
        spec.total("requests").forEach((name, amount) -> {
            usage.put("requests." + name, amount);
            if (COMPUTE.contains(name) || name.startsWith("hugepages-")) {
                usage.put(name, amount);
            }
        });
        spec.total("limits").forEach((name, amount) -> {
            if (COMPUTE.contains(name)) {
                usage.put("limits." + name, amount);
            }
        });
        return new PodUsage(Collections.unmodifiableMap(usage));
    }

    @Override
    public long chargedUntil(Pod pod) {
        return pod.isTerminating()
                ? pod.meta().deletionTime() + Times.seconds(pod.meta().deletionGraceSeconds())
                : Long.MAX_VALUE;
    }

    @Override
    protected boolean inQuotaScope(Pod pod, Requirement scope) {
        PodSpec spec = pod.spec();
        return switch (scope.key()) {
            case "Terminating" -> spec.fields().has("activeDeadlineSeconds");
            case "NotTerminating" -> !spec.fields().has("activeDeadlineSeconds");
            case "BestEffort" -> spec.qosClass() == QosClass.BEST_EFFORT;
            case "NotBestEffort" -> spec.qosClass() != QosClass.BEST_EFFORT;
            case "PriorityClass" -> scope.accepts(spec.fields().string("priorityClassName"));
            case "CrossNamespacePodAffinity" -> crosses(spec.podAffinity()) || crosses(spec.podAntiAffinity());
            default -> false;
        };
    }

    private static boolean crosses(PodAffinity affinity) {
        return Stream.concat(affinity.required().stream(), affinity.preferred().stream())
                .anyMatch(term -> !term.namespaces().isEmpty()
                        || !term.namespaceSelector().isNothing());
    }

    @Override
    public List<Column> columns() {
        return List.of(
                Column.NAME,
                Column.of("Ready", row -> Columns.ready((Pod) row.object())),
                Column.of("Status", row -> Columns.status((Pod) row.object())),
                Column.of("Restarts", row -> Columns.restarts((Pod) row.object(), row.now())),
                Column.AGE,
                Column.text("IP", "status.podIP", Column.NONE).wide(),
                Column.text("Node", "spec.nodeName", Column.NONE).wide(),
                Column.text("Nominated Node", "status.nominatedNodeName", Column.NONE)
                        .wide(),
                Column.of("Readiness Gates", Pods::gates).wide());
    }

    private static String gates(Column.Row row) {
        List<Fields> gates = row.objects("spec.readinessGates[*]");
        Pod pod = (Pod) row.object();
        long open = gates.stream()
                .filter(gate -> pod.status().conditions().isTrue(gate.string("conditionType", "")))
                .count();
        return gates.isEmpty() ? Column.NONE : open + "/" + gates.size();
    }
}
