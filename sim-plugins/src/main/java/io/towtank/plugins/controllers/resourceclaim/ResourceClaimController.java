package io.towtank.plugins.controllers.resourceclaim;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Setup;
import io.towtank.core.actor.WorkQueue;
import io.towtank.core.api.ApiClient;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.View;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodClaim;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.shared.LazyController;
import io.towtank.plugins.controllers.shared.RateLimit;
import io.towtank.plugins.devices.Claims;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a pod's claims from its templates, and releases each claim when the last of its pods is done. */
public final class ResourceClaimController {
    private final ActorContext context;
    private final View<Pod> pods;
    private final View<Unstructured> claims;
    private final View<Unstructured> templates;
    private final WorkQueue<Key<Pod>> podQueue;
    private final WorkQueue<Key<Unstructured>> claimQueue;
    private final View.Index<Key<Pod>, Unstructured> claimsByOwner;
    /** The claims that have been created, and that the view does not show yet. */
    private final Map<Key<Pod>, List<Unstructured>> unseen = new HashMap<>();

    private ResourceClaimController(ActorContext context, ApiClient client) {
        this.context = context;
        pods = context.view(Kind.POD);
        claims = context.view(Kind.RESOURCE_CLAIM);
        templates = context.view(Kind.RESOURCE_CLAIM_TEMPLATE);
        claimsByOwner = claims.index(Claims::ownerOf);
        podQueue = new WorkQueue<>(context, client, this::syncPod);
        claimQueue = new WorkQueue<>(context, client, this::syncClaim);
    }

    public static Actor actor(Setup setup, RateLimit limit) {
        Actor controller = context -> new ResourceClaimController(context, limit.connect(context)).start();
        ApiServer server = setup.server();
        return !server.list(Kind.RESOURCE_CLAIM).isEmpty()
                        || server.list(Kind.POD).stream().anyMatch(PodClaim::anyIn)
                ? controller
                : LazyController.until(
                        setup.journal(), change -> change.before() == null && concerns(change.object()), controller);
    }

    private static boolean concerns(ApiObject object) {
        return object instanceof Pod pod ? PodClaim.anyIn(pod) : object.kind().equals(Kind.RESOURCE_CLAIM);
    }

    private void start() {
        pods.onChange(this::podChanged);
        claims.onChange(this::claimChanged);
    }

    private void podChanged(@Nullable Pod before, @Nullable Pod after) {
        Pod pod = Objects.requireNonNull(after != null ? after : before);
        if (!PodClaim.anyIn(pod)) {
            return;
        }
        if (after == null || isDone(after)) {
            PodClaim.of(pod).stream()
                    .map(PodClaim::claim)
                    .filter(Objects::nonNull)
                    .forEach(claimQueue::add);
        } else if (before == null || before.isBound() != after.isBound()) {
            podQueue.add(pod.key());
        }
    }

    private void claimChanged(@Nullable Unstructured before, @Nullable Unstructured after) {
        Unstructured claim = Objects.requireNonNull(after != null ? after : before);
        Key<Pod> owner = Claims.ownerOf(claim);
        if (owner != null) {
            unseen.computeIfPresent(owner, (same, made) -> {
                made.removeIf(each -> each.key().equals(claim.key()));
                return made.isEmpty() ? null : made;
            });
        }
        if (after != null) {
            claimQueue.add(claim.key());
        } else if (owner != null) {
            podQueue.add(owner);
        }
    }

    private static boolean isDone(Pod pod) {
        return pod.isFinished() || (pod.isTerminating() && !pod.isBound());
    }

    private void syncPod(Key<Pod> key, ApiClient api) {
        Pod pod = pods.get(key);
        if (pod == null || !pod.isActive()) {
            return;
        }
        for (PodClaim entry : PodClaim.of(pod)) {
            Unstructured claim = entry.claim() == null ? null : claims.get(entry.claim());
            Key<Unstructured> template = entry.template();
            if (template != null
                    && (entry.isPending()
                            || (entry.claim() != null && (claim == null || !Claims.isOwnedBy(claim, pod))))) {
                provide(pod, entry, template, api);
            } else if (claim != null
                    && pod.isBound()
                    && Claims.isAllocated(claim)
                    && !Claims.isReservedFor(claim, pod)) {
                api.patch(claim, current -> Claims.reservedFor(current, pod));
            }
        }
    }

    private void provide(Pod pod, PodClaim entry, Key<Unstructured> templateKey, ApiClient api) {
        Consumer<Unstructured> record = claim -> api.patch(pod, current -> entry.recordIn(current, claim.name()));
        Optional<Unstructured> made = Stream.concat(
                        claimsByOwner.get(pod.key()).stream(), unseen.getOrDefault(pod.key(), List.of()).stream())
                .filter(claim -> Claims.isOwnedBy(claim, pod)
                        && entry.name().equals(claim.meta().annotations().get(Claims.ENTRY_ANNOTATION)))
                .findFirst();
        Unstructured template = templates.get(templateKey);
        if (made.isPresent()) {
            record.accept(made.get());
        } else if (template == null) {
            String name = "\"" + templateKey.name() + "\"";
            warn(
                    pod,
                    entry,
                    "resource claim template " + name + ": resourceclaimtemplate.resource.k8s.io " + name
                            + " not found");
            podQueue.fail(pod.key());
        } else {
            api.create(Claims.fromTemplate(template, pod, entry.name())).then(reply -> {
                if (!reply.isOk()) {
                    warn(pod, entry, "create ResourceClaim : " + reply.refusal().getMessage());
                    return;
                }
                if (claims.get(reply.value().key()) == null) {
                    unseen.computeIfAbsent(pod.key(), first -> new ArrayList<>())
                            .add(reply.value());
                }
                record.accept(reply.value());
            });
        }
    }

    private void warn(Pod pod, PodClaim entry, String why) {
        context.events("resource_claim")
                .warning(
                        pod.key(),
                        "FailedResourceClaimCreation",
                        () -> "PodResourceClaim " + entry.name() + ": " + why);
    }

    private void syncClaim(Key<Unstructured> key, ApiClient api) {
        Unstructured claim = claims.get(key);
        if (claim == null) {
            return;
        }
        Key<Pod> ownerKey = Claims.ownerOf(claim);
        Pod owner = ownerKey == null ? null : pods.get(ownerKey);
        if (!released(claim, pods::get).equals(claim)) {
            // The view may not show a pod yet, so the server is asked before the pod loses its claim.
            api.call(server -> server.patch(claim, current -> released(current, server::get)));
        } else if (owner != null
                && !claim.isTerminating()
                && Claims.consumers(claim).isEmpty()
                && isDone(owner)
                && Claims.isOwnedBy(claim, owner)) {
            api.delete(claim);
        }
    }

    /** The claim without the pods that are done or gone, and without its devices if that leaves no consumer. */
    private static Unstructured released(Unstructured claim, Function<Key<Pod>, @Nullable Pod> lookUp) {
        List<Fields> remaining = new ArrayList<>(Claims.consumers(claim));
        boolean lostSome = remaining.removeIf(consumer -> {
            Pod pod = lookUp.apply(Kind.POD.key(claim.namespace(), consumer.string("name", "")));
            return "pods".equals(consumer.get("resource"))
                    && (pod == null || !pod.uid().equals(consumer.get("uid")) || isDone(pod));
        });
        if (remaining.isEmpty()
                && (lostSome || claim.isTerminating())
                && claim.meta().finalizers().contains(Claims.FINALIZER)) {
            return Claims.deallocated(claim).withMeta(claim.meta().withoutFinalizer(Claims.FINALIZER));
        }
        return lostSome ? Claims.withConsumers(claim, remaining) : claim;
    }
}
