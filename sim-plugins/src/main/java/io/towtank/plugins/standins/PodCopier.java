package io.towtank.plugins.standins;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.WorkQueue;
import io.towtank.core.api.ApiClient;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.Call;
import io.towtank.core.api.View;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.FieldPath;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.dump.PodSpecs;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Replaces the lost pods of a dump's custom resources with copies. The resource itself need not be in the dump. */
final class PodCopier {
    private static final String ORIGINAL = "stand-ins.towtank/copy-of";

    private final ActorContext context;
    private final StandIn standIn;
    private final Map<Key<Unstructured>, Originals> originals;
    private final View<Unstructured> resources;
    private final View<Pod> pods;
    private final View.Index<Key<Unstructured>, Pod> podsByOwner;
    private final WorkQueue<Key<Unstructured>> queue;

    /** The version of the last write to a resource's pods, which the view must reach before a sync. */
    private final Map<Key<Unstructured>, Long> written = new HashMap<>();

    /**
     * The pods of one resource at time 0, the active ones first.
     *
     * @param uid that of the resource, or empty if the dump lacks it
     * @param extra how many pods it has beyond its replicas, as for other roles
     */
    private record Originals(List<Pod> pods, String uid, int extra) {}

    private PodCopier(ActorContext context, StandIn standIn, Map<Key<Unstructured>, Originals> originals) {
        this.context = context;
        this.standIn = standIn;
        this.originals = originals;
        this.resources = context.view(standIn.kind);
        this.pods = context.view(Kind.POD);
        this.podsByOwner = pods.index(pod -> ownerOf(standIn, pod));
        this.queue = new WorkQueue<>(context, context.api(), this::sync);
    }

    static Actor actor(StandIn standIn, ApiServer server, Reporter reporter) {
        Map<Key<Unstructured>, List<Pod>> byOwner = new LinkedHashMap<>();
        for (Pod pod : server.list(Kind.POD)) {
            Key<Unstructured> owner = ownerOf(standIn, pod);
            if (owner != null) {
                byOwner.computeIfAbsent(owner, none -> new ArrayList<>()).add(pod);
            }
        }
        Map<Key<Unstructured>, Originals> originals = new LinkedHashMap<>();
        byOwner.forEach((key, pods) -> {
            pods.sort(Comparator.comparing((Pod pod) -> !pod.isActive())
                    .thenComparing(pod -> pod.name().length())
                    .thenComparing(Pod::name));
            Unstructured resource = server.get(key);
            int active = (int) pods.stream().filter(Pod::isActive).count();
            int extra = resource != null && standIn.replicas != null
                    ? Math.max(0, active - new ResourceReader(standIn, resource, reporter).replicas())
                    : standIn.like.equals(Kind.STATEFUL_SET) ? pods.size() : active;
            originals.put(key, new Originals(pods, resource == null ? "" : resource.uid(), extra));
        });
        return originals.isEmpty() ? context -> {} : context -> new PodCopier(context, standIn, originals).start();
    }

    /** Whether copies can follow that change of a resource: it has pods of its own, and only its replicas differ. */
    static boolean follows(StandIn standIn, Unstructured before, Unstructured after, ActorContext context) {
        FieldPath replicas = standIn.replicas;
        return after.isTerminating()
                || (replicas != null
                        && Objects.equals(
                                replicas.with(before.body(), 0).get("spec"),
                                replicas.with(after.body(), 0).get("spec"))
                        && context.view(Kind.POD).list().stream()
                                .anyMatch(pod -> after.key().equals(ownerOf(standIn, pod))));
    }

    private static @Nullable Key<Unstructured> ownerOf(StandIn standIn, Pod pod) {
        Owner owner = pod.meta().controller();
        return owner == null || !owner.is(standIn.kind) || pod.phase() == Phase.SUCCEEDED
                ? null
                : standIn.kind.key(pod.namespace(), owner.name());
    }

    private void start() {
        pods.onChange((before, after) -> {
            Stream.of(before, after).filter(Objects::nonNull).forEach(pod -> wake(ownerOf(standIn, pod)));
        });
        resources.onChange((before, after) -> wake(after == null ? null : after.key()));
    }

    private void wake(@Nullable Key<Unstructured> key) {
        if (key != null && originals.containsKey(key)) {
            queue.add(key);
        }
    }

    private void sync(Key<Unstructured> key, ApiClient api) {
        Originals first = Objects.requireNonNull(originals.get(key));
        Unstructured resource = resources.get(key);
        boolean gone = !first.uid().isEmpty()
                && (resource == null || !resource.uid().equals(first.uid()) || resource.isTerminating());
        if (gone || written.getOrDefault(key, 0L) > pods.version()) {
            return;
        }
        int wanted = first.extra()
                + (resource == null || standIn.replicas == null
                        ? 0
                        : new ResourceReader(standIn, resource, context).replicas());
        List<Call<? extends ApiObject>> calls = standIn.like.equals(Kind.STATEFUL_SET)
                ? keepByName(key, first.pods(), wanted, api)
                : keepByCount(key, first.pods(), wanted, api);
        calls.forEach(call -> call.then(reply -> {
            if (reply.isOk()) {
                written.merge(key, reply.value().meta().version(), Math::max);
            } else if (!reply.isNotFound()) {
                context.events(context.name())
                        .warning(
                                key,
                                "FailedCreate",
                                () -> "Error creating: " + reply.refusal().getMessage());
            }
        }));
    }

    private List<Call<? extends ApiObject>> keepByName(
            Key<Unstructured> key, List<Pod> first, int wanted, ApiClient api) {
        List<Call<? extends ApiObject>> calls = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (int i = 0; i < wanted; i++) {
            Pod original = first.get(Math.min(i, first.size() - 1));
            String name = i < first.size() ? original.name() : key.name() + "-copy-" + i;
            names.add(name);
            if (pods.get(Kind.POD.key(key.namespace(), name)) == null) {
                calls.add(api.create(copy(key, original, name, i >= first.size())));
            }
        }
        for (Pod pod : podsByOwner.get(key)) {
            if (!pod.isTerminating() && (pod.isFinished() || !names.contains(pod.name()))) {
                calls.add(api.delete(pod));
            }
        }
        return calls;
    }

    /** The pods may differ in their roles, so the copy is made of an original whose like is missing. */
    private List<Call<? extends ApiObject>> keepByCount(
            Key<Unstructured> key, List<Pod> first, int wanted, ApiClient api) {
        List<Pod> spare = new ArrayList<>(podsByOwner.get(key));
        spare.removeIf(pod -> !pod.isActive());
        List<Call<? extends ApiObject>> calls = new ArrayList<>();
        for (int i = 0; i < wanted; i++) {
            Pod original = first.get(Math.min(i, first.size() - 1));
            Optional<Pod> kept =
                    spare.stream().filter(pod -> isLike(pod, original)).findFirst();
            if (kept.isPresent()) {
                spare.remove(kept.get());
            } else {
                calls.add(api.create(copy(key, original, "", i >= first.size())));
            }
        }
        spare.forEach(pod -> calls.add(api.delete(pod)));
        return calls;
    }

    private static boolean isLike(Pod pod, Pod original) {
        return pod.name().equals(original.name())
                || original.name().equals(pod.meta().annotations().get(ORIGINAL));
    }

    private Pod copy(Key<Unstructured> key, Pod original, String name, boolean additional) {
        if (additional && !original.claimNames().isEmpty()) {
            context.report(
                    StandIns.BEYOND.about(key, "it wants more pods than the dump shows, and their claims are unknown"));
        }
        Meta meta = Meta.named(key.namespace(), name)
                .withGenerateName(name.isEmpty() ? key.name() + "-" : "")
                .withLabels(original.labels())
                .withAnnotations(original.meta().annotations().with(ORIGINAL, original.name()))
                .withOwners(original.meta().owners());
        return Pod.of(meta, PodSpecs.beforeAdmission(original));
    }
}
