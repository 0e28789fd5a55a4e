package io.towtank.core.kubelet;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.towtank.core.actor.Extension;
import io.towtank.core.actor.Section;
import io.towtank.core.engine.Range;
import io.towtank.core.manifest.Input;
import io.towtank.core.manifest.reader.Fabric8;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Node;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Times;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.core.schema.ValueType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A pool of equal nodes, named {@code NAME-1}, {@code NAME-2} and so on. Its first {@link #size} nodes are Ready at
 * time 0, and more can be asked of the {@link Cloud}.
 *
 * <pre>{@code NodeGroup.named("pool").size(3).zones("a", "b", "c").allocatable("8", "32Gi").build()}</pre>
 */
public final class NodeGroup implements Extension {
    public static final String LABEL = "towtank/node-group";

    public static final String GKE_POOL = "cloud.google.com/gke-nodepool";

    private static final List<String> CLOUD_LABELS = List.of(
            "kubernetes.azure.com/agentpool",
            "agentpool",
            "eks.amazonaws.com/nodegroup",
            "alpha.eksctl.io/nodegroup-name",
            GKE_POOL,
            "karpenter.sh/nodepool",
            "karpenter.sh/provisioner-name");

    /** The disk of a node that declares none. */
    public static final String DEFAULT_DISK = "100Gi";

    private static final int LONGEST_NAME = 55;
    private static final String NAME = "[a-z0-9]([-a-z0-9.]{0,53}[a-z0-9])?";
    private static final String NAME_RULE = "at most 55 lower-case letters, digits, dots and inner dashes";
    private static final int MOST_NODES = 100_000;
    private static final Range PROVISIONING = Range.of(Duration.ofSeconds(90));

    private static final ValueType SIZE = Types.integer(0, MOST_NODES);
    private static final Form FORM = Form.EMPTY
            .required("name", Types.text(NAME, NAME_RULE), "Its nodes are NAME-1, NAME-2 and so on.")
            .field("size", SIZE, "How many nodes are Ready at time 0. The default is `minSize`, or else 1.")
            .field(
                    "minSize",
                    SIZE,
                    "The fewest nodes that the autoscaler leaves. The default is 0 beside a `maxSize`, or else the size.")
            .field("maxSize", SIZE, "The most nodes that the autoscaler asks for. The default is the size.")
            .field(
                    "zones",
                    Types.SCALAR.list(),
                    "The values of topology.kubernetes.io/zone that its nodes take in turn.")
            .field(
                    "allocatable",
                    Types.QUANTITY.map(),
                    "What pods can have of each node; without `capacity`, its capacity too. The default is 4 CPUs and 16Gi. The disk is 100Gi unless it is named.")
            .field(
                    "capacity",
                    Types.QUANTITY.map(),
                    "What each node has before the kubelet's reservations and thresholds are taken out.")
            .field("labels", Types.TEXT.map(), "Labels of each node.")
            .field("taints", Types.TAINT.named("taint").list(), "Taints of each node.")
            .field("kubelet", KubeletConfig.TYPE, "KubeletConfiguration fields, for this group alone.")
            .field(
                    "staticPods",
                    Types.MANIFEST.list(),
                    "Pod manifests that run on each of its nodes, from the moment it starts.")
            .field("devices", GroupDevices.FORM.list(), "What each of its nodes publishes in ResourceSlices.")
            .field("provisioning", Types.RANGE, "90s", "From the request for a node until it is Ready.")
            .field(
                    "repairAfter",
                    Types.DURATION,
                    "A node that is not Ready for this long is replaced. By default none is.")
            .field("price", Types.NUMBER.with("minimum", 0), 0, "Of one node for one hour.");

    public static final Section SECTION = Section.listOf("nodeGroups", "Pools of equal nodes.", FORM, NodeGroup::of);

    private final Input input;
    private final String name;
    private final int size;
    private final int minSize;
    private final int maxSize;
    private final List<String> zones;
    private final Map<String, Fields> labelsByZone;
    private final Range provisioning;
    private final double price;
    private final List<Fields> deviceSlices;
    private final long repairAfter;

    private NodeGroup(Input input, Map<String, Fields> labelsByZone) {
        this.labelsByZone = labelsByZone;
        this.input = FORM.check(input);
        name = input.get("name").string();
        if (!name.matches(NAME)) {
            throw input.get("name").error("must be " + NAME_RULE);
        }
        size = count("size", count("minSize", Math.min(1, count("maxSize", 1))));
        minSize = count("minSize", input.has("maxSize") ? 0 : size);
        maxSize = count("maxSize", Math.max(size, minSize));
        if (maxSize < minSize) {
            throw input.get("maxSize").error(maxSize + " is below the minSize, " + minSize);
        }
        zones = input.get("zones").elements().stream().map(Input::text).toList();
        deviceSlices = GroupDevices.read(input.get("devices"));
        provisioning = input.get("provisioning").or(PROVISIONING, Input::range);
        repairAfter = input.get("repairAfter").or(Times.FOREVER, Input::duration);
        price = input.get("price").or(0.0, NodeGroup::readPrice);
        for (Input list : List.of(input.get("allocatable"), input.get("capacity"))) {
            list.parsed(() -> Resources.of(list.fields()));
        }
        input.get("labels").parsed(() -> Labels.of(input.get("labels").fields()));
        for (Input taint : input.get("taints").elements()) {
            Types.TAINT.check(taint).parsed(() -> Taint.of(taint.fields()));
        }
    }

    public static double readPrice(Input input) {
        double price = input.decimal();
        if (!(price >= 0) || Double.isInfinite(price)) {
            throw input.error("must be a number that is not negative");
        }
        return price;
    }

    /** Reads an entry of a scenario's {@code nodeGroups}. */
    public static NodeGroup of(Input input) {
        return new NodeGroup(input, Map.of());
    }

    /** The name of the node's group: its {@link #LABEL}, or else what the label of AKS, EKS, GKE or Karpenter says. */
    public static @Nullable String nameOf(Node node) {
        if (node.labels().has(LABEL)) {
            return node.labels().get(LABEL);
        }
        for (String label : CLOUD_LABELS) {
            String value = node.labels().get(label);
            if (value != null && !value.isEmpty()) {
                // The name must be valid as the prefix of a node's name.
                int end = Math.min(value.length(), LONGEST_NAME);
                while (end > 1 && !Character.isLetterOrDigit(value.charAt(end - 1))) {
                    end--;
                }
                return value.substring(0, end).toLowerCase(Locale.ROOT).replace('_', '-');
            }
        }
        return null;
    }

    /** The node's zone: by the usual label, or else by the old one, or else by a plain {@code zone}. */
    public static @Nullable String zoneOf(Node node) {
        Labels labels = node.labels();
        return labels.get(
                labels.has(Labels.ZONE) ? Labels.ZONE : labels.has(Labels.OLD_ZONE) ? Labels.OLD_ZONE : "zone");
    }

    /** Begins a group, which by default has one node of 4 CPUs and 16Gi. */
    public static Builder named(String name) {
        return new Builder(name);
    }

    public String name() {
        return name;
    }

    /** How many nodes it makes for time 0. Nodes that are given with its {@link #LABEL} come on top. */
    public int size() {
        return size;
    }

    public int minSize() {
        return minSize;
    }

    public int maxSize() {
        return maxSize;
    }

    /** In the order in which its nodes take them; empty for a group without zones. */
    public List<String> zones() {
        return zones;
    }

    /** From the request for a node until it is Ready. */
    public Range provisioning() {
        return provisioning;
    }

    public double price() {
        return price;
    }

    /** The specs of each node's ResourceSlices, without the names of the node and its pools. */
    public List<Fields> deviceSlices() {
        return deviceSlices;
    }

    /** The nanoseconds for which a node may be not Ready before it is replaced, or {@link Times#FOREVER}. */
    public long repairAfter() {
        return repairAfter;
    }

    /** Whether each of its zones scales and is repaired on its own, as in a pool of GKE. */
    public boolean isZonal() {
        return zones.size() > 1 && input.get("labels").has(GKE_POOL);
    }

    /** Returns a copy with other fields, and with further labels for the nodes of each zone. */
    public NodeGroup completed(Fields fields, Map<String, Fields> labels) {
        return new NodeGroup(input.document().withContent(fields).input(), new TreeMap<>(labels));
    }

    /** Returns a copy whose {@code capacity} and {@code allocatable} have the default disk, unless either names one. */
    public NodeGroup withDisk() {
        Fields fields = input.fields();
        Fields capacity = fields.object("capacity");
        Fields allocatable = fields.object("allocatable");
        if (capacity.has(Resources.EPHEMERAL_STORAGE) || allocatable.has(Resources.EPHEMERAL_STORAGE)) {
            return this;
        }
        for (String list : List.of("capacity", "allocatable")) {
            Fields amounts = fields.object(list);
            fields = amounts.isEmpty()
                    ? fields
                    : fields.with(list, amounts.with(Resources.EPHEMERAL_STORAGE, DEFAULT_DISK));
        }
        return capacity.isEmpty() && allocatable.isEmpty() ? this : completed(fields, labelsByZone);
    }

    /** Refuses, before any node is made, groups that are too large together with the nodes that are given. */
    public static void checkTotal(List<NodeGroup> groups, int given) {
        int total = given;
        for (NodeGroup group : groups) {
            total += group.size;
            if (total > MOST_NODES) {
                throw group.input.get("size").error("makes more nodes than the limit of " + MOST_NODES + " in all");
            }
        }
    }

    /** The further labels of its nodes in that zone. */
    public Fields labelsIn(String zone) {
        return labelsByZone.getOrDefault(zone, Fields.EMPTY);
    }

    public Input input() {
        return input;
    }

    private int count(String field, int otherwise) {
        return input.get(field).or(otherwise, given -> given.integer(0, MOST_NODES));
    }

    /** Collects the fields of a scenario's entry, which {@link #build} then checks. */
    public static final class Builder {
        private Fields fields;

        private Builder(String name) {
            fields = Fields.of("name", name);
        }

        /** The default is the {@code minSize}, or else 1. */
        public Builder size(int nodes) {
            return set("size", nodes);
        }

        /** The default is 0 beside a {@code maxSize}, or else the size. */
        public Builder minSize(int nodes) {
            return set("minSize", nodes);
        }

        /** The default is the size. */
        public Builder maxSize(int nodes) {
            return set("maxSize", nodes);
        }

        /** The nodes take them in turn. */
        public Builder zones(String... names) {
            return set("zones", List.of(names));
        }

        /** What pods can have of each node, which is its capacity too. The default is 4 CPUs, 16Gi and 100Gi of disk. */
        public Builder allocatable(String cpu, String memory) {
            return allocatable(Map.of(Resources.CPU, cpu, Resources.MEMORY, memory));
        }

        public Builder allocatable(Map<String, String> resources) {
            return add("allocatable", resources);
        }

        /** What each node has before the kubelet's reservations and thresholds are taken out. */
        public Builder capacity(Map<String, String> resources) {
            return add("capacity", resources);
        }

        public Builder label(String key, String value) {
            return add("labels", Map.of(key, value));
        }

        public Builder taint(String key, String value, Taint.Effect effect) {
            return append("taints", Fields.of("key", key, "value", value, "effect", effect.toString()));
        }

        /**
         * Sets a field of this group's {@code KubeletConfiguration} to a string, number, boolean or list, or adds a
         * map's entries to it.
         */
        public Builder kubelet(String field, Object value) {
            Fields kubelet = fields.object("kubelet");
            if (value instanceof Map<?, ?> more && kubelet.get(field) instanceof Fields earlier) {
                return set("kubelet", kubelet.with(field, merged(earlier, more)));
            }
            return set(
                    "kubelet", kubelet.with(field, value instanceof Map<?, ?> map ? merged(Fields.EMPTY, map) : value));
        }

        /** Adds a pod that each node's kubelet runs from a file. */
        public Builder staticPod(HasMetadata pod) {
            return append("staticPods", Fabric8.toDocument(pod).content());
        }

        /** Gives each node that many devices of a driver, with attributes that are strings, whole numbers or booleans. */
        public Builder devices(String driver, int count, Map<String, ?> attributes) {
            return append(
                    "devices",
                    Fields.of("driver", driver, "count", count, "attributes", merged(Fields.EMPTY, attributes)));
        }

        /** From the request for a node until it is Ready. The default is 90 s. */
        public Builder provisioning(Duration time) {
            return set("provisioning", Durations.format(time.toNanos()));
        }

        /** A node that is not Ready for this long is replaced. By default none is. */
        public Builder repairAfter(Duration time) {
            return set("repairAfter", Durations.format(time.toNanos()));
        }

        /** In any currency. The default is 0. */
        public Builder price(double perNodeHour) {
            return set("price", perNodeHour);
        }

        /** A node hangs once its pods use this much memory: {@code 23Gi}, or a part of its capacity, {@code 98%}. */
        public Builder hangAt(String memory) {
            return kubelet("towtank", Map.of("hangAt", memory));
        }

        public NodeGroup build() {
            return of(Input.of(fields, "node group " + fields.string("name")));
        }

        private Builder set(String field, Object value) {
            fields = fields.with(field, value);
            return this;
        }

        private Builder add(String field, Map<String, ?> entries) {
            return set(field, merged(fields.object(field), entries));
        }

        /** Sorted, since the order of a {@code Map.of} differs from one JVM to the next. */
        private static Fields merged(Fields earlier, Map<?, ?> entries) {
            return Fields.builder()
                    .putAll(earlier)
                    .putAll(Fields.from(new TreeMap<>(entries)))
                    .build();
        }

        private Builder append(String field, Fields element) {
            List<Fields> longer = new ArrayList<>(fields.objects(field));
            longer.add(element);
            return set(field, longer);
        }
    }
}
