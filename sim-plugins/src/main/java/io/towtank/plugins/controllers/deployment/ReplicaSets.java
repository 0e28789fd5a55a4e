package io.towtank.plugins.controllers.deployment;

import io.towtank.core.api.Call;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.workload.PodTemplate;
import io.towtank.plugins.controllers.workload.Sync;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** A Deployment's ReplicaSets during one sync, and the writes that make, resize and delete them. */
final class ReplicaSets {
    private static final String HISTORY = "deployment.kubernetes.io/revision-history";
    private static final int LONGEST_HISTORY = 2000;
    private static final List<String> NOT_COPIED = List.of(
            "kubectl.kubernetes.io/last-applied-configuration",
            "deprecated.deployment.rollback.to",
            ScaledReplicaSet.REVISION,
            HISTORY,
            ScaledReplicaSet.DESIRED,
            ScaledReplicaSet.MAX);

    final List<ScaledReplicaSet> all;

    final List<ScaledReplicaSet> old = new ArrayList<>(2);

    final @Nullable ScaledReplicaSet current;

    final DeploymentSpec spec;
    private final Sync sync;
    private final Unstructured deployment;

    ReplicaSets(Sync sync, DeploymentSets sets) {
        this.sync = sync;
        this.deployment = sync.owner();
        this.spec = DeploymentSpec.of(deployment);
        this.all = sets.beginSync();
        PodTemplate template = PodTemplate.of(deployment);
        ScaledReplicaSet found = null;
        for (ScaledReplicaSet member : all) {
            if (found == null && member.has(template)) {
                found = member;
            } else {
                old.add(member);
            }
        }
        current = found;
    }

    int totalSize() {
        return total(member -> member.size);
    }

    int total(ToIntFunction<ScaledReplicaSet> count) {
        int sum = 0;
        for (ScaledReplicaSet member : all) {
            sum += count.applyAsInt(member);
        }
        return sum;
    }

    /** The revision that the current set has, or is about to get. */
    String revision() {
        long revision = current == null ? 1 : Math.max(1, current.revision());
        for (ScaledReplicaSet member : old) {
            revision = Math.max(revision, member.revision() + 1);
        }
        return Long.toString(revision);
    }

    /** The size that the current set may grow to from that one. */
    int grownSize(int size) {
        int room = Math.max(0, spec.maxReplicas() - totalSize());
        return spec.rolling() ? size + Math.min(room, spec.replicas() - size) : spec.replicas();
    }

    /** Hands the revision, the annotations and {@code minReadySeconds} down to the current set. */
    void refresh(ScaledReplicaSet member) {
        String revision = revision();
        if (!refreshed(member.set, revision).equals(member.set)) {
            sync.expect(sync.api().patch(member.set, set -> refreshed(set, revision)));
        }
    }

    private Unstructured refreshed(Unstructured set, String revision) {
        Fields annotations = set.meta().annotations();
        Fields given = deployment.meta().annotations();
        for (int i = 0; i < given.size(); i++) {
            if (!NOT_COPIED.contains(given.keyAt(i))) {
                annotations = annotations.with(given.keyAt(i), given.valueAt(i));
            }
        }
        String former = annotations.string(ScaledReplicaSet.REVISION, revision);
        if (!former.equals(revision)) {
            String history = annotations.has(HISTORY) ? annotations.string(HISTORY) + "," + former : former;
            int cut = history.length() > LONGEST_HISTORY ? history.indexOf(',') + 1 : 0;
            annotations = annotations.with(HISTORY, history.substring(cut));
        }
        annotations = annotations.with(ScaledReplicaSet.REVISION, revision);
        Fields setSpec =
                set.spec().withUnlessZero("minReadySeconds", deployment.spec().get("minReadySeconds"));
        return annotations.equals(set.meta().annotations()) && setSpec.equals(set.spec())
                ? set
                : set.withMeta(set.meta().withAnnotations(annotations)).withSpec(setSpec);
    }

    /** Creates the set for the Deployment's template. A name that is taken counts as a collision of hashes. */
    Call<Unstructured> create() {
        int size = grownSize(0);
        String revision = revision();
        return sync.expect(sync.api().call(server -> {
                    Unstructured set = blank(0);
                    for (int collisions = 1; server.get(set.key()) != null; collisions++) {
                        set = blank(collisions);
                    }
                    return server.create(resized(refreshed(set, revision), size));
                }))
                .onSuccess(set -> announce(set.name(), 0, size));
    }

    private Unstructured blank(int collisions) {
        PodTemplate template = PodTemplate.of(deployment);
        String hash = template.hash(collisions);
        Labels labels = template.labels().with(PodTemplate.HASH_LABEL, hash);
        Fields selector =
                deployment.spec().object("selector").edit("matchLabels", all -> all.with(PodTemplate.HASH_LABEL, hash));
        Fields labelled = template.fields().edit("metadata", meta -> meta.with("labels", labels.toFields()));
        String prefix =
                deployment.name().substring(0, Math.min(deployment.name().length(), 252 - hash.length()));
        Meta meta = Meta.named(deployment.namespace(), prefix + "-" + hash)
                .withLabels(labels)
                .withOwners(List.of(Owner.controller(deployment)));
        return Unstructured.of(
                Kind.REPLICA_SET, meta, Fields.of("spec", Fields.of("selector", selector, "template", labelled)));
    }

    /** Gives a set that size, and notes on it what the Deployment asked for at the time. */
    void scale(ScaledReplicaSet member, int size) {
        int from = member.size;
        member.size = size;
        if (from != size
                || member.marks.desired().orElse(-1) != spec.replicas()
                || member.marks.max().orElse(-1) != spec.maxReplicas()) {
            sync.expect(sync.api().patch(member.set, set -> resized(set, size)))
                    .onSuccess(set -> announce(set.name(), from, size));
        }
    }

    private Unstructured resized(Unstructured set, int size) {
        Meta meta = set.meta()
                .withAnnotation(ScaledReplicaSet.DESIRED, Integer.toString(spec.replicas()))
                .withAnnotation(ScaledReplicaSet.MAX, Integer.toString(spec.maxReplicas()));
        return set.withMeta(meta).withSpec(set.spec().with("replicas", size));
    }

    private void announce(String name, int from, int to) {
        if (from != to) {
            sync.normal(
                    "ScalingReplicaSet",
                    () -> "Scaled " + (to > from ? "up" : "down") + " replica set " + name + " from " + from + " to "
                            + to);
        }
    }

    /** Deletes the empty ones among the old sets beyond {@code revisionHistoryLimit}. */
    void cutHistory() {
        if (old.size() <= spec.historyLimit()) {
            return;
        }
        List<ScaledReplicaSet> history = new ArrayList<>(old);
        history.removeIf(member -> member.set.isTerminating());
        history.sort(Comparator.comparingLong(ScaledReplicaSet::revision));
        for (int i = 0; i < history.size() - spec.historyLimit(); i++) {
            if (history.get(i).isEmpty()) {
                sync.expect(sync.api().delete(history.get(i).set));
            }
        }
    }
}
