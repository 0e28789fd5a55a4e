package io.towtank.core.model;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

public final class Pod implements ApiObject {
    /** The annotation that marks the API's copy of a static pod. */
    public static final String MIRROR_ANNOTATION = "kubernetes.io/config.mirror";

    private final Key<Pod> key;
    private final Meta meta;
    private final Fields specFields;
    private final String nodeName;
    private final PodStatus status;

    // Compiled on first use, so that a spec which the API server is about to default is not compiled twice.
    private @Nullable PodSpec spec;

    private Pod(Key<Pod> key, Meta meta, Fields specFields, @Nullable PodSpec spec, String nodeName, PodStatus status) {
        this.key = key;
        this.meta = meta;
        this.specFields = specFields;
        this.spec = spec;
        this.nodeName = nodeName;
        this.status = status;
    }

    /** A Pending pod. Give replicas the same {@code spec} instance, and they share all that is compiled from it. */
    public static Pod of(Meta meta, Fields spec) {
        Key<Pod> key = Kind.POD.key(meta.namespace(), meta.name());
        return new Pod(key, meta, spec.without("nodeName"), null, spec.string("nodeName", ""), PodStatus.PENDING);
    }

    @Override
    public Key<Pod> key() {
        return key;
    }

    @Override
    public Meta meta() {
        return meta;
    }

    public PodSpec spec() {
        PodSpec compiled = spec;
        if (compiled == null) {
            compiled = PodSpec.of(specFields);
            spec = compiled;
        }
        return compiled;
    }

    /** The spec as it is stored, without {@code nodeName}. */
    public Fields specFields() {
        return specFields;
    }

    /** Empty until the pod is bound. */
    public String nodeName() {
        return nodeName;
    }

    public PodStatus status() {
        return status;
    }

    public Phase phase() {
        return status.phase();
    }

    public boolean isBound() {
        return !nodeName.isEmpty();
    }

    /** Whether it has Succeeded or Failed. */
    public boolean isFinished() {
        return status.phase().isFinished();
    }

    public boolean isActive() {
        return !isFinished() && !isTerminating();
    }

    /** Whether the condition {@code Ready} is {@code True}, which it can be while the pod terminates. */
    public boolean isReady() {
        return status.isReady();
    }

    public boolean isMirror() {
        return meta.annotations().has(MIRROR_ANNOTATION);
    }

    public boolean isControlledBy(Kind<?> kind) {
        Owner controller = meta.controller();
        return controller != null && controller.is(kind);
    }

    /** The names of the PersistentVolumeClaims that it uses, those of its ephemeral volumes too. */
    public List<String> claimNames() {
        List<String> names = new ArrayList<>(0);
        for (Fields volume : spec().volumes()) {
            if (volume.has("persistentVolumeClaim")) {
                names.add(volume.object("persistentVolumeClaim").string("claimName", ""));
            } else if (volume.has("ephemeral")) {
                names.add(name() + "-" + volume.string("name", ""));
            }
        }
        return names;
    }

    @Override
    public Pod withMeta(Meta value) {
        return new Pod(key.following(value), value, specFields, spec, nodeName, status);
    }

    /** A copy with that spec, which must lack {@code nodeName}. */
    public Pod withSpec(Fields value) {
        return new Pod(key, meta, value, null, nodeName, status);
    }

    /** A copy on that node. A stored pod gets its node only by being bound. */
    public Pod withNodeName(String value) {
        return new Pod(key, meta, specFields, spec, value, status);
    }

    public Pod withStatus(PodStatus value) {
        return new Pod(key, meta, specFields, spec, nodeName, value);
    }

    public Pod withCondition(Condition condition) {
        return withStatus(status.withCondition(condition));
    }

    @Override
    public Fields toFields() {
        return Fields.builder()
                .put("apiVersion", "v1")
                .put("kind", "Pod")
                .put("metadata", meta.toFields())
                .put("spec", specFields.withUnlessZero("nodeName", nodeName))
                .put(
                        "status",
                        status.toFields()
                                .withDefault("qosClass", spec().qosClass().toString()))
                .build();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Pod that
                        && nodeName.equals(that.nodeName)
                        && status.equals(that.status)
                        && meta.equals(that.meta)
                        && specFields.equals(that.specFields));
    }

    @Override
    public int hashCode() {
        return ((meta.hashCode() * 31 + specFields.hashCode()) * 31 + nodeName.hashCode()) * 31 + status.hashCode();
    }

    @Override
    public String toString() {
        return "Pod " + key;
    }
}
