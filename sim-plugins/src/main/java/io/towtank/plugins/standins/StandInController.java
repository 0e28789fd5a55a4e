package io.towtank.plugins.standins;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Setup;
import io.towtank.core.actor.WorkQueue;
import io.towtank.core.api.ApiClient;
import io.towtank.core.api.ApiException;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.View;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.api.rules.ScaleTarget;
import io.towtank.core.availability.Workloads;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.workload.PodControl;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs the pods of one custom kind. A resource gets a Deployment or a StatefulSet, unless a dump shows what its operator
 * has made: its own pods, which {@link PodCopier} replaces, or workloads, which need no help.
 */
final class StandInController {
    private final ActorContext context;
    private final StandIn standIn;
    private final ZoneMoves zoneMoves;
    private final Set<String> operated;
    private final View<Unstructured> resources;
    private final WorkQueue<Key<Unstructured>> queue;

    /** @param operated the UIDs of the resources whose operator has run */
    private StandInController(ActorContext context, StandIn standIn, Set<String> operated) {
        this.context = context;
        this.standIn = standIn;
        this.zoneMoves = new ZoneMoves(context);
        this.operated = operated;
        this.resources = context.view(standIn.kind);
        this.queue = new WorkQueue<>(context, context.api(), this::sync);
    }

    static Actor actor(StandIn standIn, Setup setup) {
        ApiServer server = setup.server();
        Set<String> operated = new HashSet<>();
        for (Kind<?> kind : List.of(Kind.POD, Kind.DEPLOYMENT, Kind.STATEFUL_SET, Kind.DAEMON_SET, Kind.REPLICA_SET)) {
            server.list(kind).stream()
                    .filter(object -> !(object instanceof Pod pod && pod.phase() == Phase.SUCCEEDED))
                    .forEach(object -> addOwners(server, object, operated));
        }
        Actor copier = PodCopier.actor(standIn, server, setup.world());
        return context -> {
            new StandInController(context, standIn, operated).start();
            copier.start(context);
        };
    }

    /** A Job of an operator prepares or backs up, and is not what the resource runs. */
    private static void addOwners(ApiServer server, ApiObject object, Set<String> into) {
        for (Owner owner : object.meta().owners()) {
            if (!owner.is(Kind.JOB) && into.add(owner.uid())) {
                ApiObject above =
                        server.get(server.kind(owner.apiVersion(), owner.kind()).key(object.namespace(), owner.name()));
                if (above != null) {
                    into.add(above.uid());
                    addOwners(server, above, into);
                }
            }
        }
    }

    private void start() {
        resources.onChange((before, after) -> {
            if (after == null
                    || (before != null
                            && before.meta().generation() == after.meta().generation())) {
                return;
            }
            if (!operated.contains(after.uid())) {
                zoneMoves.follow(after);
                queue.add(after.key());
            } else if (before != null && !PodCopier.follows(standIn, before, after, context)) {
                report(after.key(), "it has changed, but its stand-in only keeps the pods that the dump shows");
            }
        });
        context.view(standIn.like).onChange((before, after) -> {
            Owner owner = before == null || after != null ? null : before.meta().controller();
            if (before != null && owner != null && owner.is(standIn.kind)) {
                queue.add(standIn.kind.key(before.namespace(), owner.name()));
            }
        });
        OperatorLabels.SELECTING.forEach(kind -> context.view(kind).onChange((before, after) -> {
            if (before == null && after != null) {
                after.selector().requirements().stream()
                        .flatMap(requirement -> requirement.values().stream())
                        .map(name -> standIn.kind.key(after.namespace(), name))
                        .filter(key -> resources.get(key) != null)
                        .forEach(queue::add);
            }
        }));
        context.view(Kind.HORIZONTAL_POD_AUTOSCALER).onChange((before, after) -> {
            Key<?> target = after == null ? null : ScaleTarget.of(after).key(context.service(Kinds.class));
            if (target != null && target.kind().equals(standIn.kind)) {
                report(target, "an autoscaler scales it, but its stand-in writes no status for that to read");
            }
        });
    }

    private void sync(Key<Unstructured> key, ApiClient api) {
        api.call(server -> {
            Unstructured resource = server.get(key);
            if (resource != null && !resource.isTerminating() && !operated.contains(resource.uid())) {
                try {
                    run(server, resource);
                } catch (BadInputException problem) {
                    report(key, "its stand-in cannot read it: " + problem.getMessage());
                } catch (ApiException refusal) {
                    if (!PodControl.isNamespaceGoing(refusal)) {
                        report(key, "the workload of its stand-in is refused: " + refusal.getMessage());
                    }
                }
            }
            return key;
        });
    }

    /** The workload's own labels are those that were inferred when it was made, so a later Service rolls no pods. */
    private void run(ApiServer server, Unstructured resource) {
        ResourceReader reader = new ResourceReader(standIn, resource, context);
        OperatorLabels operatorLabels = new OperatorLabels(server, context.service(Kinds.class), resource);
        Fields template = reader.template();
        Key<Unstructured> key = keyFor(server, resource);
        Unstructured existing = server.get(key);
        Fields selector = Fields.of(Workloads.STAND_IN, resource.uid());
        Fields inferred =
                existing != null ? existing.labels().toFields() : operatorLabels.infer(template.object("spec"));
        Fields labels = ResourceReader.merged(
                ResourceReader.merged(template.object("metadata").object("labels"), inferred), selector);
        Fields spec = Fields.of(
                "replicas", reader.replicas(),
                "selector", Fields.of("matchLabels", selector),
                "template", template.edit("metadata", metadata -> metadata.with("labels", labels)));
        if (existing != null) {
            server.patch(existing, live -> live.withSpec(ResourceReader.merged(live.spec(), spec)));
        } else {
            Meta meta = Meta.named(key.namespace(), key.name())
                    .withLabels(Labels.of(inferred))
                    .withAnnotation(Workloads.STAND_IN, "true")
                    .withOwners(List.of(Owner.controller(resource)));
            server.create(Unstructured.of(standIn.like, meta, Fields.of("spec", spec)));
        }
        operatorLabels.reportUnmatched(context);
    }

    /** The workload has the resource's name, with its kind added if another has taken that. */
    private Key<Unstructured> keyFor(ApiServer server, Unstructured resource) {
        String name = resource.name().replace('.', '-');
        Key<Unstructured> plain = standIn.like.key(resource.namespace(), name);
        Key<Unstructured> longer = standIn.like.key(
                resource.namespace(), name + "-" + standIn.kind.name().toLowerCase(Locale.ROOT));
        Unstructured holder = server.get(plain);
        return isOwnedBy(server.get(longer), resource) || (holder != null && !isOwnedBy(holder, resource))
                ? longer
                : plain;
    }

    private static boolean isOwnedBy(@Nullable Unstructured workload, Unstructured resource) {
        return workload != null
                && workload.meta().owners().stream()
                        .anyMatch(owner -> owner.uid().equals(resource.uid()));
    }

    private void report(Key<?> resource, String text) {
        context.report(StandIns.BEYOND.about(resource, text));
    }
}
