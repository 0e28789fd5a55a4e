package io.towtank.core.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An object's {@code metadata}. A text that is not set is empty, and a time is {@link Times#NEVER}. */
public final class Meta {
    private static final Set<String> COMPILED = Set.of(
            "name",
            "generateName",
            "namespace",
            "uid",
            "resourceVersion",
            "generation",
            "creationTimestamp",
            "deletionTimestamp",
            "deletionGracePeriodSeconds",
            "labels",
            "annotations",
            "ownerReferences",
            "finalizers");

    // Set only on a fresh copy, before anyone else sees it.
    private String name = "";
    private String generateName = "";
    private String namespace = "";
    private String uid = "";
    private long version;
    private long generation;
    private long creationTime = Times.NEVER;
    private long deletionTime = Times.NEVER;
    private long deletionGraceSeconds;
    private Labels labels = Labels.NONE;
    private Fields annotations = Fields.EMPTY;
    private List<Owner> owners = List.of();
    /** The {@link Owner#falseFlags} of each owner that has any, by its uid. */
    private Fields falseOwnerFlags = Fields.EMPTY;

    private List<String> finalizers = List.of();
    private Fields other = Fields.EMPTY;

    private Meta() {}

    /** The namespace is empty for an object of the whole cluster. */
    public static Meta named(String namespace, String name) {
        return new Meta().withName(namespace, name);
    }

    public static Meta of(Fields fields) {
        Meta meta = new Meta();
        meta.name = fields.string("name", "");
        meta.generateName = fields.string("generateName", "");
        meta.namespace = fields.string("namespace", "");
        meta.uid = fields.string("uid", "");
        meta.version = versionOf(fields.string("resourceVersion", ""));
        meta.generation = fields.number("generation", 0);
        meta.creationTime = Times.truncate(fields.time("creationTimestamp"));
        meta.deletionTime = Times.truncate(fields.time("deletionTimestamp"));
        meta.deletionGraceSeconds = fields.number("deletionGracePeriodSeconds", 0);
        meta.labels = fields.object("labels", Labels::of);
        meta.annotations = fields.object("annotations");
        meta.owners = fields.objects("ownerReferences", Owner::of);
        if (meta.owners.size() > 1) {
            meta.owners = meta.owners.stream().distinct().toList();
        }
        for (Fields reference : fields.objects("ownerReferences")) {
            meta.falseOwnerFlags =
                    meta.falseOwnerFlags.withUnlessZero(reference.string("uid", ""), Owner.falseFlags(reference));
        }
        meta.finalizers = fields.strings("finalizers");
        for (int i = 0; i < fields.size(); i++) {
            if (!COMPILED.contains(fields.keyAt(i))) {
                meta.other = meta.other.with(fields.keyAt(i), fields.valueAt(i));
            }
        }
        return meta;
    }

    /** Versions are opaque to clients, so one that is not a number is valid and matches no object. */
    private static long versionOf(String text) {
        try {
            return text.isEmpty() ? 0 : Long.parseLong(text);
        } catch (NumberFormatException notANumber) {
            return -1;
        }
    }

    /** Empty until the API server has made one from {@link #generateName()}. */
    public String name() {
        return name;
    }

    /** The prefix from which the API server makes a name, or empty. */
    public String generateName() {
        return generateName;
    }

    public String namespace() {
        return namespace;
    }

    public String uid() {
        return uid;
    }

    /** The {@code resourceVersion}, or 0 for an object that is not stored. */
    public long version() {
        return version;
    }

    /** Counts the changes to the spec from 1; 0 for a kind that has none. */
    public long generation() {
        return generation;
    }

    /** {@link Times#NEVER} until the API server has stored the object. */
    public long creationTime() {
        return creationTime;
    }

    /** The {@code deletionTimestamp}: when the grace period ends. */
    public long deletionTime() {
        return deletionTime;
    }

    public long deletionGraceSeconds() {
        return deletionGraceSeconds;
    }

    public boolean isTerminating() {
        return deletionTime != Times.NEVER;
    }

    public Labels labels() {
        return labels;
    }

    public Fields annotations() {
        return annotations;
    }

    public List<Owner> owners() {
        return owners;
    }

    public @Nullable Owner controller() {
        for (int i = 0; i < owners.size(); i++) {
            if (owners.get(i).controller()) {
                return owners.get(i);
            }
        }
        return null;
    }

    public List<String> finalizers() {
        return finalizers;
    }

    /** The fields that have no accessor here, such as {@code managedFields}. */
    public Fields other() {
        return other;
    }

    public Meta withName(String newNamespace, String newName) {
        if (name.equals(newName) && namespace.equals(newNamespace)) {
            return this;
        }
        Meta copy = copy();
        copy.namespace = newNamespace;
        copy.name = newName;
        return copy;
    }

    /** The API server appends five characters to this prefix, when the name is empty. */
    public Meta withGenerateName(String prefix) {
        Meta copy = copy();
        copy.generateName = prefix;
        return copy;
    }

    /** A copy with another uid and creation time. The API server sets these; a new object that has them is a snapshot. */
    public Meta withIdentity(String newUid, long created) {
        Meta copy = copy();
        copy.uid = newUid;
        copy.creationTime = Times.truncate(created);
        return copy;
    }

    /** A copy with another {@code resourceVersion} and generation. An update with version 0 never conflicts. */
    public Meta withVersion(long newVersion, long newGeneration) {
        Meta copy = copy();
        copy.version = newVersion;
        copy.generation = newGeneration;
        return copy;
    }

    /** A copy with another deletion time and grace period. The API server sets these, and ignores them in an update. */
    public Meta withDeletion(long time, long graceSeconds) {
        Meta copy = copy();
        copy.deletionTime = Times.truncate(time);
        copy.deletionGraceSeconds = graceSeconds;
        return copy;
    }

    public Meta withLabels(Labels value) {
        Meta copy = copy();
        copy.labels = value;
        return copy;
    }

    public Meta withAnnotations(Fields value) {
        Meta copy = copy();
        copy.annotations = value;
        return copy;
    }

    /** A copy with that annotation, or for {@code null} without it. */
    public Meta withAnnotation(String key, @Nullable String value) {
        return withAnnotations(annotations.with(key, value));
    }

    public Meta withOwners(List<Owner> value) {
        Meta copy = copy();
        copy.owners = List.copyOf(value);
        copy.falseOwnerFlags = Fields.EMPTY;
        for (Owner owner : value) {
            Fields flags = falseOwnerFlags.object(owner.uid());
            if (!flags.isEmpty()) {
                copy.falseOwnerFlags =
                        copy.falseOwnerFlags.withUnlessZero(owner.uid(), Owner.falseFlags(owner.toFields(flags)));
            }
        }
        return copy;
    }

    public Meta withFinalizers(List<String> value) {
        Meta copy = copy();
        copy.finalizers = List.copyOf(value);
        return copy;
    }

    /** This same object if it has the finalizer already. */
    public Meta withFinalizer(String finalizer) {
        if (finalizers.contains(finalizer)) {
            return this;
        }
        List<String> more = new ArrayList<>(finalizers);
        more.add(finalizer);
        return withFinalizers(more);
    }

    public Meta withoutFinalizer(String finalizer) {
        return withFinalizers(
                finalizers.stream().filter(each -> !each.equals(finalizer)).toList());
    }

    public Meta withOther(Fields value) {
        Meta copy = copy();
        copy.other = value;
        return copy;
    }

    public Fields toFields() {
        return Fields.builder()
                .putUnlessZero("name", name)
                .putUnlessZero("generateName", generateName)
                .putUnlessZero("namespace", namespace)
                .putUnlessZero("uid", uid)
                .put("resourceVersion", version == 0 ? null : Long.toString(version))
                .putUnlessZero("generation", generation)
                .putTime("creationTimestamp", creationTime)
                .putTime("deletionTimestamp", deletionTime)
                .put("deletionGracePeriodSeconds", isTerminating() ? deletionGraceSeconds : null)
                .putUnlessZero("labels", labels.toFields())
                .putUnlessZero("annotations", annotations)
                .put(
                        "ownerReferences",
                        owners.isEmpty()
                                ? null
                                : owners.stream()
                                        .map(owner -> owner.toFields(falseOwnerFlags.object(owner.uid())))
                                        .toList())
                .putUnlessZero("finalizers", finalizers)
                .putAll(other)
                .build();
    }

    private Meta copy() {
        Meta copy = new Meta();
        copy.name = name;
        copy.generateName = generateName;
        copy.namespace = namespace;
        copy.uid = uid;
        copy.version = version;
        copy.generation = generation;
        copy.creationTime = creationTime;
        copy.deletionTime = deletionTime;
        copy.deletionGraceSeconds = deletionGraceSeconds;
        copy.labels = labels;
        copy.annotations = annotations;
        copy.owners = owners;
        copy.falseOwnerFlags = falseOwnerFlags;
        copy.finalizers = finalizers;
        copy.other = other;
        return copy;
    }

    @Override
    public boolean equals(@Nullable Object object) {
        return this == object
                || (object instanceof Meta that
                        && version == that.version
                        && generation == that.generation
                        && creationTime == that.creationTime
                        && deletionTime == that.deletionTime
                        && deletionGraceSeconds == that.deletionGraceSeconds
                        && name.equals(that.name)
                        && generateName.equals(that.generateName)
                        && namespace.equals(that.namespace)
                        && uid.equals(that.uid)
                        && labels.equals(that.labels)
                        && annotations.equals(that.annotations)
                        && owners.equals(that.owners)
                        && falseOwnerFlags.equals(that.falseOwnerFlags)
                        && finalizers.equals(that.finalizers)
                        && other.equals(that.other));
    }

    /** The same in every JVM. */
    @Override
    public int hashCode() {
        int hash = (name.hashCode() * 31 + labels.hashCode()) * 31 + annotations.hashCode();
        return (hash * 31 + Long.hashCode(deletionTime)) * 31 + owners.size() + finalizers.size();
    }
}
