package io.towtank.core.model;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

public final class Node implements ApiObject {
    private final Key<Node> key;
    private final Meta meta;
    private final Fields spec;
    private final Fields status;
    private final List<Taint> taints;
    private final boolean unschedulable;
    private final Resources allocatable;
    private final Conditions conditions;

    private Node(Key<Node> key, Meta meta, Fields spec, Fields status) {
        this.key = key;
        this.meta = meta;
        this.spec = spec;
        this.status = status;
        try {
            this.taints = spec.objects("taints", Taint::of);
            this.unschedulable = spec.bool("unschedulable", false);
        } catch (BadInputException e) {
            throw e.under("spec");
        }
        try {
            this.allocatable = status.object("allocatable", Resources::of);
            this.conditions = Conditions.of(status);
        } catch (BadInputException e) {
            throw e.under("status");
        }
    }

    /** The status must have the same conditions and allocatable resources as the other's. */
    private Node(Node other, Meta meta, Fields status) {
        this.key = other.key.following(meta);
        this.meta = meta;
        this.spec = other.spec;
        this.status = status;
        this.taints = other.taints;
        this.unschedulable = other.unschedulable;
        this.allocatable = other.allocatable;
        this.conditions = other.conditions;
    }

    /** A node of these parts, as they are: defaults and validation are the API server's. */
    public static Node of(Meta meta, Fields spec, Fields status) {
        return new Node(Kind.NODE.key(meta.name()), meta, spec, status);
    }

    @Override
    public Key<Node> key() {
        return key;
    }

    @Override
    public Meta meta() {
        return meta;
    }

    public Fields spec() {
        return spec;
    }

    public Fields status() {
        return status;
    }

    public List<Taint> taints() {
        return taints;
    }

    public boolean isUnschedulable() {
        return unschedulable;
    }

    public Resources allocatable() {
        return allocatable;
    }

    /** What it has, before reservations and eviction thresholds. */
    public Resources capacity() {
        return Resources.of(status.object("capacity"));
    }

    public Conditions conditions() {
        return conditions;
    }

    /** Whether the condition {@code Ready} is {@code True}. A cordoned node can be Ready. */
    public boolean isReady() {
        return conditions.isTrue(Condition.READY);
    }

    /** Its region and zone as one key, by which the scheduler and the node controller group nodes; empty without both. */
    public String zoneKey() {
        String region = labelOr(Labels.OLD_REGION, Labels.REGION);
        String zone = labelOr(Labels.OLD_ZONE, Labels.ZONE);
        return region.isEmpty() ? zone : region + ":" + zone;
    }

    private String labelOr(String first, String second) {
        Fields labels = labels().toFields();
        return labels.string(first, labels.string(second, ""));
    }

    @Override
    public Node withMeta(Meta value) {
        return new Node(this, value, status);
    }

    public Node withSpec(Fields value) {
        return new Node(key, meta, value, status);
    }

    public Node withStatus(Fields value) {
        return new Node(key, meta, spec, value);
    }

    /** A copy whose status lists those disks as in use. */
    public Node withVolumesInUse(List<String> names) {
        return new Node(this, meta, status.withUnlessZero(Disks.IN_USE, names));
    }

    public Node withUnschedulable(boolean value) {
        return withSpec(spec.withUnlessZero("unschedulable", value));
    }

    public Node withTaints(List<Taint> value) {
        return withSpec(spec.withUnlessZero(
                "taints", value.stream().map(Taint::toFields).toList()));
    }

    /** Whether it has a taint of the same key and effect. */
    public boolean hasTaint(Taint taint) {
        return taints.stream().anyMatch(taint::isLike);
    }

    /** A copy with that taint, unless it has one of the same key and effect. */
    public Node withTaint(Taint taint) {
        List<Taint> more = new ArrayList<>(taints);
        more.add(taint);
        return hasTaint(taint) ? this : withTaints(more);
    }

    /** A copy without the taint of the same key and effect. */
    public Node withoutTaint(Taint taint) {
        return hasTaint(taint)
                ? withTaints(taints.stream().filter(each -> !each.isLike(taint)).toList())
                : this;
    }

    public Node withCondition(Condition condition) {
        return withStatus(conditions.with(condition).into(status));
    }

    @Override
    public Fields toFields() {
        return Fields.of(
                "apiVersion", "v1", "kind", "Node", "metadata", meta.toFields(), "spec", spec, "status", status);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Node that
                        && meta.equals(that.meta)
                        && spec.equals(that.spec)
                        && status.equals(that.status));
    }

    @Override
    public int hashCode() {
        return (meta.hashCode() * 31 + spec.hashCode()) * 31 + status.hashCode();
    }

    @Override
    public String toString() {
        return "Node " + key;
    }
}
