package io.towtank.plugins.controllers.workload;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.api.View;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the ControllerRevisions of StatefulSets or DaemonSets. A dump seldom has them, and upstream's hashes cannot be
 * worked out again, so the first revision made for an owner from a dump stands for the hashes on its pods.
 */
public final class ControllerHistory {
    private static final Gap REVISIONS = new Gap(
            "missing-revisions",
            "A StatefulSet or DaemonSet of a dump was in mid-rollout, and its ControllerRevisions are not in the input.");

    private static final String STANDS_FOR = "towtank/stands-for";
    private static final String STATEFUL_HASH = "controller.kubernetes.io/hash";

    private final View.Index<String, Unstructured> byOwner;

    /** The revisions of each owner that has any, until one of them changes. */
    private final Map<String, List<Revision>> known = new HashMap<>();

    public ControllerHistory(ActorContext context, ControlLoop<Pod, ?> loop) {
        View<Unstructured> revisions = context.view(Kind.CONTROLLER_REVISION);
        byOwner = revisions.index(ControllerHistory::ownerOf);
        revisions.onChange((before, after) -> {
            known.remove(ownerOf(before));
            known.remove(ownerOf(after));
            loop.wakeControllerOf(after != null ? after : Objects.requireNonNull(before));
        });
    }

    private static @Nullable String ownerOf(@Nullable Unstructured revision) {
        Owner owner = revision == null ? null : revision.meta().controller();
        return owner == null ? null : owner.uid();
    }

    /** The owner's revisions, oldest first. */
    public List<Revision> of(Unstructured owner) {
        List<Revision> all = known.get(owner.uid());
        if (all == null) {
            all = read(owner);
            if (!all.isEmpty()) {
                known.put(owner.uid(), all);
            }
        }
        return all;
    }

    private List<Revision> read(Unstructured owner) {
        List<Revision> all = new ArrayList<>();
        for (Unstructured object : byOwner.get(owner.uid())) {
            List<String> marks = new ArrayList<>();
            marks.add(
                    isStateful(owner)
                            ? object.name()
                            : Objects.requireNonNullElse(object.labels().get(Revision.LABEL), ""));
            String others = object.meta().annotations().string(STANDS_FOR);
            if (others != null) {
                marks.addAll(List.of(others.split(",", -1)));
            }
            Fields template = object.body().object("data").object("spec").object("template");
            all.add(new Revision(object, PodTemplate.of(template), marks));
        }
        all.sort(Comparator.comparingLong(Revision::number));
        return List.copyOf(all);
    }

    /** The revision of the owner's template; {@code null} while it is being made, after which a sync follows. */
    public @Nullable Revision latest(Sync sync, Dependents<Pod> pods, List<Revision> all) {
        Unstructured owner = sync.owner();
        long next = all.isEmpty() ? 1 : all.get(all.size() - 1).number() + 1;
        Unstructured first = pods.first;
        if (!pods.hasHistory && first != null && cameWithPods(first, pods) && find(all, first) == null) {
            Set<String> marks = new TreeSet<>();
            if (all.isEmpty()) {
                pods.members().forEach(pod -> marks.add(Revision.hashLabelOf(pod)));
                warnIfRollingOut(sync, first, marks);
            } else {
                // Its template lacks a default that the owner's has been given.
                marks.addAll(all.get(all.size() - 1).marks());
            }
            create(sync, PodTemplate.of(first), next, String.join(",", marks));
            return null;
        }
        pods.hasHistory = true;
        Revision found = find(all, owner);
        if (found == null) {
            create(sync, PodTemplate.of(owner), next, null);
        } else if (found.number() < next - 1) {
            sync.api()
                    .patch(
                            found.object(),
                            revision -> revision.withBody(revision.body().with("revision", next)));
        }
        return found;
    }

    /** Deletes the oldest revisions that are out of use, beyond {@code revisionHistoryLimit}. */
    public static void cut(Sync sync, List<Revision> all, Predicate<Revision> inUse) {
        int limit = sync.owner().spec().integer("revisionHistoryLimit", 10);
        if (all.size() > limit) {
            List<Revision> unused = new ArrayList<>(all);
            unused.removeIf(inUse);
            for (int i = 0; i < unused.size() - limit; i++) {
                sync.api().delete(unused.get(i).object());
            }
        }
    }

    private static void warnIfRollingOut(Sync sync, Unstructured owner, Set<String> marks) {
        Fields status = owner.status();
        boolean behind = isStateful(owner)
                ? !status.string("updateRevision", "").equals(status.string("currentRevision", ""))
                        && !marks.contains(status.string("updateRevision", ""))
                : status.has("observedGeneration")
                        && status.integer("updatedNumberScheduled", 0) < status.integer("currentNumberScheduled", 0);
        if (behind || marks.size() > 1) {
            sync.context()
                    .report(
                            REVISIONS.about(
                                    owner.key(),
                                    "it was in mid-rollout, but its ControllerRevisions were not given, so all its pods count as up to date"));
        }
    }

    private static boolean cameWithPods(Unstructured first, Dependents<Pod> pods) {
        long observed = first.status().number("observedGeneration", 0);
        return !pods.hasAdopted
                && !pods.members().isEmpty()
                && (observed == 0 || observed >= first.meta().generation());
    }

    private static @Nullable Revision find(List<Revision> all, Unstructured owner) {
        for (int i = all.size() - 1; i >= 0; i--) {
            if (all.get(i).template().isSameAs(PodTemplate.of(owner))) {
                return all.get(i);
            }
        }
        return null;
    }

    /** One that is there already, unseen or orphaned, is taken; a name in other use counts as a collision of hashes. */
    private static void create(Sync sync, PodTemplate template, long number, @Nullable String standsFor) {
        Unstructured owner = sync.owner();
        if (owner.isTerminating()) {
            return;
        }
        List<Owner> owners = List.of(Owner.controller(owner));
        Fields data = Fields.of("spec", Fields.of("template", template.fields()));
        sync.api().call(server -> {
            for (int collisions = 0; ; collisions++) {
                String hash = template.hash(collisions);
                String prefix = owner.name().substring(0, Math.min(owner.name().length(), 223));
                Meta meta = Meta.named(owner.namespace(), prefix + "-" + hash)
                        .withLabels(template.labels().with(isStateful(owner) ? STATEFUL_HASH : Revision.LABEL, hash))
                        .withAnnotation(STANDS_FOR, standsFor)
                        .withOwners(owners);
                Unstructured made =
                        Unstructured.of(Kind.CONTROLLER_REVISION, meta, Fields.of("data", data, "revision", number));
                Unstructured there = server.get(made.key());
                if (there == null) {
                    return server.create(made);
                }
                if (data.equals(there.body().get("data"))
                        && (there.meta().controller() == null
                                || there.meta().owners().equals(owners))) {
                    return server.update(there.withMeta(there.meta().withOwners(owners)));
                }
            }
        });
    }

    private static boolean isStateful(Unstructured owner) {
        return owner.kind().equals(Kind.STATEFUL_SET);
    }
}
