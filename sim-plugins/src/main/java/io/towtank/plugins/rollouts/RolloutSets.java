package io.towtank.plugins.rollouts;

import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.workload.PodControl;
import io.towtank.plugins.controllers.workload.PodTemplate;
import io.towtank.plugins.controllers.workload.Sync;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** A Rollout's ReplicaSets during one sync, and the writes that make, resize and delete them. */
final class RolloutSets {
    private static final int DELAY_SECONDS = 30;

    /** Oldest first. */
    final List<RevisionSet> all;

    final RevisionSet current;
    final @Nullable RevisionSet stable;

    /** Those that are neither current nor stable, the latest revision first. */
    final List<RevisionSet> others;

    private final Sync sync;
    private final RolloutSpec spec;

    RolloutSets(Sync sync, List<RevisionSet> all, RevisionSet current) {
        this.sync = sync;
        this.spec = RolloutSpec.of(sync.owner());
        this.all = all;
        this.current = current;
        RevisionSet found = withHash(sync.owner().status().string("stableRS", ""));
        this.stable = found;
        this.others = all.stream()
                .filter(member -> !member.equals(current) && !member.equals(found))
                .sorted(Comparator.comparingLong(member -> -member.revision))
                .toList();
    }

    /** Creates an empty set for the template. A name that is taken counts as a collision of hashes. */
    static void create(Sync sync, List<RevisionSet> sets, PodTemplate template, Fields selector) {
        Unstructured rollout = sync.owner();
        long revision = sets.stream().mapToLong(member -> member.revision).max().orElse(0) + 1;
        sync.expect(sync.api().call(server -> {
                    Unstructured set = blank(rollout, template, selector, 0);
                    for (int collisions = 1; server.get(set.key()) != null; collisions++) {
                        set = blank(rollout, template, selector, collisions);
                    }
                    return server.create(
                            set.withMeta(set.meta().withAnnotation(RevisionSet.REVISION, Long.toString(revision))));
                }))
                .then(reply -> {
                    if (reply.isOk()) {
                        String name = reply.value().name();
                        sync.normal(
                                "NewReplicaSetCreated",
                                () -> "Created ReplicaSet " + name + " (revision " + revision + ")");
                    } else if (!PodControl.isNamespaceGoing(reply.refusal())) {
                        String text = "Failed to create new replica set: "
                                + reply.refusal().getMessage();
                        sync.warning("ReplicaSetCreateError", () -> text);
                        sync.context()
                                .report(Diagnostic.mistake("invalid-rollout", text)
                                        .about(rollout.key()));
                    }
                });
    }

    private static Unstructured blank(Unstructured rollout, PodTemplate template, Fields selector, int collisions) {
        RolloutSpec spec = RolloutSpec.of(rollout);
        String hash = template.hash(collisions);
        String role = rollout.status().has("stableRS")
                ? spec.isCanary() ? "canaryMetadata" : "previewMetadata"
                : spec.isCanary() ? "stableMetadata" : "activeMetadata";
        Fields metadata = template.fields().object("metadata");
        for (String part : List.of("labels", "annotations")) {
            Fields added = spec.strategy().object(role).object(part);
            if (!added.isEmpty()) {
                metadata = metadata.edit(
                        part, own -> Fields.builder().putAll(own).putAll(added).build());
            }
        }
        Meta meta = Meta.named(rollout.namespace(), rollout.name() + "-" + hash)
                .withLabels(template.labels().with(RevisionSet.HASH, hash))
                .withOwners(List.of(Owner.controller(rollout)));
        Fields setSpec = Fields.of(
                        "replicas", 0,
                        "selector", selector.edit("matchLabels", labels -> labels.with(RevisionSet.HASH, hash)),
                        "template", RevisionSet.labelled(template.fields().with("metadata", metadata), hash))
                .withUnlessZero("minReadySeconds", spec.fields().get("minReadySeconds"));
        return Unstructured.of(Kind.REPLICA_SET, meta, Fields.of("spec", setSpec));
    }

    @Nullable
    RevisionSet withHash(String hash) {
        return all.stream()
                .filter(member -> !hash.isEmpty() && member.hash.equals(hash))
                .findFirst()
                .orElse(null);
    }

    /** The stable set, unless there is none or it is the current one. */
    @Nullable
    RevisionSet outgoing() {
        return current.equals(stable) ? null : stable;
    }

    int total(ToIntFunction<RevisionSet> count) {
        return all.stream().mapToInt(count).sum();
    }

    /** Hands the latest revision and {@code minReadySeconds} down to the current set. */
    void refresh() {
        long latest = all.stream()
                .filter(member -> !member.equals(current))
                .mapToLong(member -> member.revision)
                .max()
                .orElse(0);
        long minReady = spec.fields().number("minReadySeconds", 0);
        if (current.revision < latest || current.set.spec().number("minReadySeconds", 0) != minReady) {
            current.revision = Math.max(current.revision, latest + 1);
            String revision = Long.toString(current.revision);
            sync.expect(sync.api()
                    .patch(
                            current.set,
                            set -> set.withMeta(set.meta().withAnnotation(RevisionSet.REVISION, revision))
                                    .withSpec(set.spec().withUnlessZero("minReadySeconds", minReady))));
        }
    }

    /** Tells whether the size has changed. */
    boolean scale(RevisionSet member, int size) {
        int from = member.size;
        if (from == size) {
            return false;
        }
        member.size = size;
        sync.expect(sync.api().patch(member.set, set -> set.withSpec(set.spec().with("replicas", size))))
                .onSuccess(set -> sync.normal(
                        "ScalingReplicaSet",
                        () -> "Scaled " + (size > from ? "up" : "down") + " ReplicaSet " + set.name() + " (revision "
                                + member.revision + ") from " + from + " to " + size));
        return true;
    }

    void setDeadline(RevisionSet member, long deadline) {
        if (member.deadline != deadline) {
            member.deadline = deadline;
            String text = member.hasDeadline() ? Times.format(deadline) : null;
            sync.expect(sync.api()
                    .patch(member.set, set -> set.withMeta(set.meta().withAnnotation(RevisionSet.DEADLINE, text))));
        }
    }

    /** Scales those old sets to nothing after {@code scaleDownDelaySeconds}. Until then, blue-green ones follow the replicas. */
    boolean retire(List<RevisionSet> old) {
        long delay = Times.seconds(spec.strategy().number("scaleDownDelaySeconds", DELAY_SECONDS));
        long room = spec.strategy().number("scaleDownDelayRevisionLimit", Long.MAX_VALUE);
        boolean scaled = false;
        for (RevisionSet member : old) {
            if (member.size == 0) {
                continue;
            }
            boolean mayWait = room-- > 0 && delay > 0;
            if (mayWait && !member.hasDeadline()) {
                setDeadline(member, Times.truncate(sync.now() + delay));
            } else if (mayWait && member.deadline > sync.now()) {
                sync.againAt(member.deadline);
                scaled |= !spec.isCanary() && scale(member, spec.replicas());
            } else {
                scaled |= scale(member, 0);
                setDeadline(member, Times.NEVER);
            }
        }
        return scaled;
    }

    /** Gives the current set that size; or, after an abort, none once {@code abortScaleDownDelaySeconds} are over. */
    boolean scaleCurrent(int size, boolean aborted) {
        long delay = Times.seconds(spec.strategy().number("abortScaleDownDelaySeconds", DELAY_SECONDS));
        RevisionSet outgoing = outgoing();
        if (stable != null) {
            setDeadline(stable, Times.NEVER);
        }
        if (!aborted || outgoing == null || delay == 0 || (spec.isCanary() && !spec.routesTraffic())) {
            setDeadline(current, Times.NEVER);
            return scale(current, size);
        }
        if (!current.hasDeadline()) {
            if (outgoing.available >= spec.replicas()) {
                setDeadline(current, Times.truncate(sync.now() + delay));
            }
        } else if (current.deadline > sync.now()) {
            sync.againAt(current.deadline);
        } else {
            return scale(current, 0);
        }
        return false;
    }

    /** Whether the current set is older than the stable one, with few enough revisions between them. */
    boolean isWithinRollbackWindow() {
        RevisionSet outgoing = outgoing();
        return outgoing != null
                && current.created() < outgoing.created()
                && others.stream()
                                .filter(member ->
                                        current.created() < member.created() && member.created() < outgoing.created())
                                .count()
                        < spec.fields().object("rollbackWindow").number("revisions", 0);
    }

    /** Deletes the empty ones among the old sets beyond {@code revisionHistoryLimit}. */
    void cutHistory() {
        List<RevisionSet> history = new ArrayList<>(others);
        history.removeIf(member -> member.set.isTerminating());
        history.sort(Comparator.comparingLong(RevisionSet::created));
        for (int i = 0; i < history.size() - spec.fields().integer("revisionHistoryLimit", 10); i++) {
            Unstructured set = history.get(i).set;
            if (set.replicas() == 0
                    && history.get(i).replicas == 0
                    && set.status().number("observedGeneration", 0)
                            >= set.meta().generation()) {
                sync.expect(sync.api().delete(set));
            }
        }
    }
}
