package io.towtank.scenarios.server.rest;

import static io.towtank.scenarios.server.rest.Column.AGE;
import static io.towtank.scenarios.server.rest.Column.NAME;
import static io.towtank.scenarios.server.rest.Column.NONE;
import static io.towtank.scenarios.server.rest.Column.number;
import static io.towtank.scenarios.server.rest.Column.ratio;
import static io.towtank.scenarios.server.rest.Column.text;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Selector;
import io.towtank.core.model.StorageClasses;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.scenarios.report.format.Columns;
import io.towtank.scenarios.server.rest.Column.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The columns that the real API server gives each kind. */
final class Printers {
    private static final String UNKNOWN = "<unknown>";
    private static final String UNSET = "<unset>";
    private static final String ROLE = "node-role.kubernetes.io/";
    private static final Column SELECTOR =
            Column.of("Selector", Printers::selector).wide();
    private static final Column CONTAINERS =
            text("Containers", "spec.template.spec.containers[*].name", NONE).wide();
    private static final Column IMAGES =
            text("Images", "spec.template.spec.containers[*].image", NONE).wide();
    private static final Column READY = ratio("Ready", "status.readyReplicas", "spec.replicas");

    private Printers() {}

    static List<Column> of(Resource resource) {
        if (resource.kind().equals(EventStore.KIND)) {
            return events();
        }
        List<Column> columns = new ArrayList<>(List.of(NAME));
        List<Fields> declared = resource.definition().objects("additionalPrinterColumns");
        columns.addAll(
                declared.isEmpty()
                        ? builtIn(resource.kind().toString())
                        : declared.stream().map(Column::custom).toList());
        return columns;
    }

    private static List<Column> builtIn(String resource) {
        return switch (resource) {
            case "pods" -> pods();
            case "nodes" -> nodes();
            case "deployments.apps" ->
                List.of(
                        READY,
                        number("Up-to-date", "status.updatedReplicas"),
                        number("Available", "status.availableReplicas"),
                        AGE,
                        CONTAINERS,
                        IMAGES,
                        SELECTOR);
            case "replicasets.apps", "replicationcontrollers" ->
                List.of(
                        number("Desired", "spec.replicas"),
                        number("Current", "status.replicas"),
                        number("Ready", "status.readyReplicas"),
                        AGE,
                        CONTAINERS,
                        IMAGES,
                        SELECTOR);
            case "statefulsets.apps" -> List.of(READY, AGE, CONTAINERS, IMAGES);
            case "daemonsets.apps" -> daemonSets();
            case "jobs.batch" -> jobs();
            case "cronjobs.batch" ->
                List.of(
                        text("Schedule", "spec.schedule", ""),
                        text("Timezone", "spec.timeZone", NONE),
                        Column.of("Suspend", row -> row.text("spec.suspend", "").equals("true") ? "True" : "False"),
                        Column.of(
                                "Active", row -> row.objects("status.active[*]").size()),
                        Column.of("Last Schedule", row -> row.age("status.lastScheduleTime", NONE)),
                        AGE);
            case "services" -> services();
            case "endpointslices.discovery.k8s.io" ->
                List.of(
                        text("AddressType", "addressType", ""),
                        text("Ports", "ports[*].port", UNSET),
                        text("Endpoints", "endpoints[*].addresses[*]", UNSET),
                        AGE);
            case "namespaces" -> List.of(text("Status", "status.phase", ""), AGE);
            case "configmaps" -> List.of(Column.of("Data", row -> keys(row, "data") + keys(row, "binaryData")), AGE);
            case "secrets" ->
                List.of(
                        text("Type", "type", ""),
                        Column.of("Data", row -> keys(row, "data") + keys(row, "stringData")),
                        AGE);
            case "poddisruptionbudgets.policy" ->
                List.of(
                        text("Min Available", "spec.minAvailable", "N/A"),
                        text("Max Unavailable", "spec.maxUnavailable", "N/A"),
                        number("Allowed Disruptions", "status.disruptionsAllowed"),
                        AGE);
            case "horizontalpodautoscalers.autoscaling" ->
                List.of(
                        Column.of(
                                "Reference",
                                row -> row.text("spec.scaleTargetRef.kind", "") + "/"
                                        + row.text("spec.scaleTargetRef.name", "")),
                        Column.of("Targets", Printers::targets),
                        text("MinPods", "spec.minReplicas", UNSET),
                        number("MaxPods", "spec.maxReplicas"),
                        number("Replicas", "status.currentReplicas"),
                        AGE);
            case "persistentvolumeclaims" ->
                List.of(
                        phase(),
                        text("Volume", "spec.volumeName", ""),
                        text("Capacity", "status.capacity.storage", ""),
                        modes("status"),
                        Column.of("StorageClass", row -> StorageClasses.nameOf((Unstructured) row.object())),
                        AGE);
            case "persistentvolumes" ->
                List.of(
                        text("Capacity", "spec.capacity.storage", ""),
                        modes("spec"),
                        text("Reclaim Policy", "spec.persistentVolumeReclaimPolicy", ""),
                        phase(),
                        Column.of(
                                "Claim",
                                row -> row.objects("spec.claimRef").isEmpty()
                                        ? ""
                                        : row.text("spec.claimRef.namespace", "") + "/"
                                                + row.text("spec.claimRef.name", "")),
                        Column.of("StorageClass", row -> StorageClasses.nameOf((Unstructured) row.object())),
                        AGE);
            case "storageclasses.storage.k8s.io" ->
                List.of(
                        text("Provisioner", "provisioner", ""),
                        text("ReclaimPolicy", "reclaimPolicy", ""),
                        text("VolumeBindingMode", "volumeBindingMode", ""),
                        text("AllowVolumeExpansion", "allowVolumeExpansion", "false"),
                        AGE);
            case "priorityclasses.scheduling.k8s.io" ->
                List.of(
                        number("Value", "value"),
                        text("Global-Default", "globalDefault", "false"),
                        AGE,
                        text("PreemptionPolicy", "preemptionPolicy", ""));
            case "leases.coordination.k8s.io" -> List.of(text("Holder", "spec.holderIdentity", ""), AGE);
            default -> List.of(AGE);
        };
    }

    private static List<Column> pods() {
        return List.of(
                Column.of("Ready", row -> Columns.ready((Pod) row.object())),
                Column.of("Status", row -> Columns.status((Pod) row.object())),
                Column.of("Restarts", row -> Columns.restarts((Pod) row.object(), row.now())),
                AGE,
                text("IP", "status.podIP", NONE).wide(),
                text("Node", "spec.nodeName", NONE).wide(),
                text("Nominated Node", "status.nominatedNodeName", NONE).wide(),
                Column.of("Readiness Gates", Printers::gates).wide());
    }

    private static String gates(Row row) {
        List<Fields> gates = row.objects("spec.readinessGates[*]");
        Pod pod = (Pod) row.object();
        long open = gates.stream()
                .filter(gate -> pod.status().conditions().isTrue(gate.string("conditionType", "")))
                .count();
        return gates.isEmpty() ? NONE : open + "/" + gates.size();
    }

    private static List<Column> nodes() {
        return List.of(
                Column.of("Status", row -> Columns.status((Node) row.object())),
                Column.of(
                        "Roles",
                        row -> joined(row.object().labels().keys().stream()
                                .filter(key -> key.startsWith(ROLE))
                                .map(key -> key.substring(ROLE.length()))
                                .sorted())),
                AGE,
                text("Version", "status.nodeInfo.kubeletVersion", ""),
                text("Internal-IP", "status.addresses[?(@.type=='InternalIP')].address", NONE)
                        .wide(),
                text("External-IP", "status.addresses[?(@.type=='ExternalIP')].address", NONE)
                        .wide(),
                text("OS-Image", "status.nodeInfo.osImage", UNKNOWN).wide(),
                text("Kernel-Version", "status.nodeInfo.kernelVersion", UNKNOWN).wide(),
                text("Container-Runtime", "status.nodeInfo.containerRuntimeVersion", UNKNOWN)
                        .wide());
    }

    private static List<Column> daemonSets() {
        return List.of(
                number("Desired", "status.desiredNumberScheduled"),
                number("Current", "status.currentNumberScheduled"),
                number("Ready", "status.numberReady"),
                number("Up-to-date", "status.updatedNumberScheduled"),
                number("Available", "status.numberAvailable"),
                Column.of(
                        "Node Selector",
                        row -> joined(row.objects("spec.template.spec.nodeSelector").stream()
                                .flatMap(labels ->
                                        labels.keys().stream().sorted().map(key -> key + "=" + labels.get(key))))),
                AGE,
                CONTAINERS,
                IMAGES,
                SELECTOR);
    }

    private static List<Column> jobs() {
        return List.of(
                Column.of(
                        "Status",
                        row -> Stream.of("Complete", "Failed", "Suspended", "FailureTarget", "SuccessCriteriaMet")
                                .filter(((Unstructured) row.object()).conditions()::isTrue)
                                .findFirst()
                                .orElse(row.object().isTerminating() ? "Terminating" : "Running")),
                Column.of(
                        "Completions",
                        row -> row.number("status.succeeded") + "/"
                                + row.text(
                                        "spec.completions",
                                        row.number("spec.parallelism") > 1
                                                ? "1 of " + row.number("spec.parallelism")
                                                : "1")),
                Column.of("Duration", row -> {
                    long start = row.time("status.startTime");
                    long end = row.time("status.completionTime");
                    return start == Times.NEVER ? "" : Columns.age(start, end == Times.NEVER ? row.now() : end);
                }),
                AGE,
                CONTAINERS,
                IMAGES,
                SELECTOR);
    }

    private static List<Column> services() {
        return List.of(
                text("Type", "spec.type", ""),
                text("Cluster-IP", "spec.clusterIP", NONE),
                Column.of("External-IP", row -> switch (row.text("spec.type", "")) {
                    case "LoadBalancer" -> row.text("status.loadBalancer.ingress[*].ip", "<pending>");
                    case "ExternalName" -> row.text("spec.externalName", "");
                    default -> row.text("spec.externalIPs[*]", NONE);
                }),
                Column.of(
                        "Port(s)",
                        row -> joined(row.objects("spec.ports[*]").stream()
                                .map(port -> port.get("port") + (port.has("nodePort") ? ":" + port.get("nodePort") : "")
                                        + "/" + port.get("protocol")))),
                AGE,
                SELECTOR);
    }

    private static List<Column> events() {
        return List.of(
                event(
                        "Last Seen",
                        row -> row.age(
                                "series.lastObservedTime", row.age("lastTimestamp", row.age("eventTime", UNKNOWN)))),
                text("Type", "type", ""),
                text("Reason", "reason", ""),
                event(
                        "Object",
                        row -> row.text("involvedObject.kind", "").toLowerCase(Locale.ROOT) + "/"
                                + row.text("involvedObject.name", "")),
                event("Subobject", row -> row.text("involvedObject.fieldPath", ""))
                        .wide(),
                event("Source", row -> row.text("source.component", row.text("reportingComponent", "")))
                        .wide(),
                event("Message", row -> row.text("message", "").strip()),
                event("First Seen", row -> row.age("firstTimestamp", row.age("eventTime", UNKNOWN)))
                        .wide(),
                event("Count", row -> row.text("series.count", row.text("count", "1")))
                        .wide(),
                NAME.wide());
    }

    /** A column that reads an event in its stored form, whichever group it is served in. */
    private static Column event(String name, Function<Row, Object> cell) {
        return Column.of(
                name, row -> cell.apply(new Row(row.object(), row.object().toFields(), row.now())));
    }

    private static String targets(Row row) {
        List<String> targets = new ArrayList<>();
        for (int i = 0; i < row.objects("spec.metrics[*]").size(); i++) {
            String wanted = "spec.metrics[" + i + "].resource.";
            boolean percent = row.text(wanted + "target.type", "").equals("Utilization");
            String measure = percent ? "averageUtilization" : "averageValue";
            String unit = percent ? "%" : "";
            String current = row.text("status.currentMetrics[" + i + "].resource.current." + measure, "");
            targets.add(
                    row.text(wanted + "name", "").isEmpty()
                            ? UNKNOWN
                            : row.text(wanted + "name", "") + ": " + (current.isEmpty() ? UNKNOWN : current + unit)
                                    + "/" + row.text(wanted + "target." + measure, "") + unit);
        }
        return targets.isEmpty() ? NONE : String.join(", ", targets);
    }

    private static Column phase() {
        return Column.of("Status", row -> row.object().isTerminating() ? "Terminating" : row.text("status.phase", ""));
    }

    private static Column modes(String part) {
        return Column.of(
                "Access Modes",
                row -> row.text(part + ".accessModes[*]", "")
                        .replace("ReadWriteOnce", "RWO")
                        .replace("RWOPod", "RWOP")
                        .replace("ReadOnlyMany", "ROX")
                        .replace("ReadWriteMany", "RWX"));
    }

    private static String selector(Row row) {
        Selector selector = ((Unstructured) row.object()).selector();
        return selector.isNothing() || selector.isEverything() ? NONE : selector.toString();
    }

    private static int keys(Row row, String path) {
        return row.objects(path).stream().mapToInt(Fields::size).sum();
    }

    private static String joined(Stream<String> parts) {
        String text = parts.collect(Collectors.joining(","));
        return text.isEmpty() ? NONE : text;
    }
}
