package io.towtank.bench.real;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Keys;
import io.towtank.core.model.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What became of each subject, such as the pods of a workload, in words that hold no generated name and no time. */
record Outcome(Map<String, String> subjects) {
    private static final String REPLICAS = "replicas readyReplicas availableReplicas";
    private static final Map<Kind<?>, String> STATUS_FIELDS = Map.of(
            Kind.DEPLOYMENT, REPLICAS + " updatedReplicas unavailableReplicas",
            Kind.REPLICA_SET, REPLICAS,
            Kind.STATEFUL_SET, REPLICAS + " currentReplicas updatedReplicas",
            Kind.DAEMON_SET,
                    "desiredNumberScheduled currentNumberScheduled updatedNumberScheduled numberReady numberAvailable numberUnavailable numberMisscheduled",
            Kind.JOB, "active ready terminating succeeded failed completedIndexes failedIndexes",
            Kind.POD_DISRUPTION_BUDGET, "expectedPods currentHealthy desiredHealthy disruptionsAllowed",
            Kind.RESOURCE_QUOTA, "used");

    static final List<Kind<?>> KINDS = Stream.<Kind<?>>concat(
                    Stream.of(Kind.NODE, Kind.POD), STATUS_FIELDS.keySet().stream())
            .toList();

    static Outcome of(Function<Kind<?>, List<Fields>> objects, List<Fields> removedPods) {
        Lines lines = new Lines();
        objects.apply(Kind.NODE).forEach(node -> lines.add("node " + name(node), nodeState(node)));
        addPods(objects.apply(Kind.POD), lines);
        removedPods.forEach(pod -> lines.add("removed pods of " + workload(pod), identity(pod)));
        STATUS_FIELDS.forEach((kind, fields) -> objects.apply(kind)
                .forEach(object ->
                        lines.add(Keys.word(kind) + " " + withoutHash(name(object), object), status(object, fields))));
        return new Outcome(lines.counted());
    }

    String get(String subject) {
        return subjects.getOrDefault(subject, "none");
    }

    /** A placement has too many forms to come about twice, so each node and the evenness are subjects of their own. */
    private static void addPods(List<Fields> pods, Lines lines) {
        Map<List<String>, Integer> placed = new LinkedHashMap<>();
        for (Fields pod : pods) {
            String node = pod.object("spec").string("nodeName", "");
            lines.add("pods of " + workload(pod), podState(pod));
            if (node.isEmpty()) {
                Fields scheduled = condition(pod, "PodScheduled");
                lines.add(
                        "waiting pods of " + workload(pod),
                        scheduled.string("reason", "not tried") + ": " + scheduled.string("message", ""));
            } else {
                lines.add("pods of " + workload(pod) + " on " + node, "pod");
                placed.merge(List.of(workload(pod), node), 1, Integer::sum);
            }
        }
        placed.forEach((place, count) -> lines.add("spread of " + place.get(0), "node with " + count));
    }

    private static String nodeState(Fields node) {
        return Stream.concat(
                        Stream.of("Ready=" + condition(node, "Ready").string("status")),
                        node.object("spec").objects("taints").stream()
                                .map(taint -> taint.string("key") + ":" + taint.string("effect"))
                                .sorted())
                .collect(Collectors.joining(" "));
    }

    private static String podState(Fields pod) {
        Fields metadata = pod.object("metadata");
        return identity(pod) + " " + pod.object("status").string("phase")
                + mark("Ready", isTrue(condition(pod, "Ready")))
                + mark("terminating", metadata.has("deletionTimestamp"))
                + mark(
                        "nominated",
                        !pod.object("spec").has("nodeName")
                                && pod.object("status").has("nominatedNodeName"))
                + mark("without an owner", metadata.list("ownerReferences").isEmpty())
                + mark("with a finalizer", !metadata.list("finalizers").isEmpty());
    }

    /** Its images, its ordinal or index, and why it was disrupted. */
    private static String identity(Fields pod) {
        Fields disruption = condition(pod, "DisruptionTarget");
        return images(pod)
                + mark("#" + index(pod), !index(pod).isEmpty())
                + mark(disruption.string("reason", ""), isTrue(disruption));
    }

    private static String status(Fields object, String fields) {
        Fields status = object.object("status");
        Fields metadata = object.object("metadata");
        List<String> words =
                new ArrayList<>(List.of(images(object.object("spec").object("template"))));
        for (String field : fields.split(" ", -1)) {
            Object value = status.get(field);
            String text = String.valueOf(value instanceof Fields amounts ? new TreeMap<>(amounts.toMap()) : value);
            if (!List.of("null", "0", "").contains(text)) {
                words.add(field + "=" + text);
            }
        }
        status.objects("conditions").stream()
                .map(each -> each.string("type") + "=" + each.string("status") + "(" + each.string("reason", "") + ")")
                .sorted()
                .forEach(words::add);
        String revision = metadata.object("annotations").string("deployment.kubernetes.io/revision", "");
        return (String.join(" ", words)
                        + mark("revision=" + revision, !revision.isEmpty())
                        + mark(
                                "wanted=" + object.object("spec").get("replicas"),
                                object.object("spec").has("replicas"))
                        + mark(
                                "updating",
                                !status.string("currentRevision", "").equals(status.string("updateRevision", "")))
                        + mark("terminating", metadata.has("deletionTimestamp")))
                .strip();
    }

    /** The name that the pod's own begins with, which outlasts its owner. */
    private static String workload(Fields pod) {
        Fields metadata = pod.object("metadata");
        String prefix = metadata.string("generateName", "");
        String ending = index(pod).isEmpty() || label(pod, "job-name").isEmpty() ? "-$" : "-\\d+-$";
        return metadata.string("namespace") + "/"
                + (prefix.isEmpty() ? metadata.string("name") : withoutHash(prefix.replaceFirst(ending, ""), pod));
    }

    private static String withoutHash(String name, Fields object) {
        String hash = label(object, "pod-template-hash");
        return hash.isEmpty() ? name : name.replace("-" + hash, "");
    }

    private static String name(Fields object) {
        Fields metadata = object.object("metadata");
        return (metadata.has("namespace") ? metadata.string("namespace") + "/" : "") + metadata.string("name");
    }

    private static String index(Fields pod) {
        return label(pod, "apps.kubernetes.io/pod-index") + label(pod, "batch.kubernetes.io/job-completion-index");
    }

    private static String images(Fields pod) {
        return pod.object("spec").objects("containers").stream()
                .map(container -> container.string("image", ""))
                .collect(Collectors.joining(","));
    }

    private static String label(Fields object, String key) {
        return object.object("metadata").object("labels").string(key, "");
    }

    private static Fields condition(Fields object, String type) {
        return object.object("status").objects("conditions").stream()
                .filter(each -> type.equals(each.string("type")))
                .findFirst()
                .orElse(Fields.EMPTY);
    }

    private static boolean isTrue(Fields condition) {
        return "True".equals(condition.string("status"));
    }

    private static String mark(String word, boolean holds) {
        return holds ? " " + word : "";
    }

    private static final class Lines {
        private final Map<String, Map<String, Integer>> counts = new TreeMap<>();

        void add(String subject, String line) {
            counts.computeIfAbsent(subject, first -> new TreeMap<>()).merge(line, 1, Integer::sum);
        }

        Map<String, String> counted() {
            Map<String, String> texts = new TreeMap<>();
            counts.forEach((subject, lines) -> texts.put(
                    subject,
                    lines.entrySet().stream()
                            .map(line -> (line.getValue() == 1 ? "" : line.getValue() + " x ") + line.getKey())
                            .collect(Collectors.joining("; "))));
            return texts;
        }
    }
}
