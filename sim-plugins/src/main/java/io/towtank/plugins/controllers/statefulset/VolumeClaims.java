package io.towtank.plugins.controllers.statefulset;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.api.Call;
import io.towtank.core.api.View;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.workload.Calls;
import io.towtank.plugins.controllers.workload.Sync;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes the claims of a StatefulSet's pods, and gives them the owners that its retention policy calls for. */
final class VolumeClaims {
    private final ActorContext context;
    private final Consumer<Key<Unstructured>> wake;
    private final Map<Key<Unstructured>, Key<Unstructured>> awaited = new HashMap<>();
    private @Nullable View<Unstructured> view;

    VolumeClaims(ActorContext context, Consumer<Key<Unstructured>> wake) {
        this.context = context;
        this.wake = wake;
    }

    static List<Fields> templates(Unstructured set) {
        return set.spec().objects("volumeClaimTemplates");
    }

    static String nameOf(Fields template) {
        return template.object("metadata").string("name", "");
    }

    private static Key<Unstructured> keyOf(Fields template, Pod pod) {
        return Kind.PERSISTENT_VOLUME_CLAIM.key(pod.namespace(), nameOf(template) + "-" + pod.name());
    }

    /** Whether a claim of the pod's predecessor is on its way out. The set is synced when that claim changes. */
    boolean mustWait(Unstructured set, Pod pod) {
        for (Fields template : templates(set)) {
            Unstructured claim = view().get(keyOf(template, pod));
            if (claim != null && (claim.isTerminating() || isOwnedBy(claim, pod))) {
                awaited.put(claim.key(), set.key());
                return true;
            }
        }
        return false;
    }

    /** Creates the claims that these pods lack. */
    void create(Sync sync, List<Pod> pods, Calls.Done done) {
        List<Supplier<Call<?>>> calls = new ArrayList<>();
        for (Pod pod : pods) {
            for (Fields template : templates(sync.owner())) {
                if (view().get(keyOf(template, pod)) == null) {
                    calls.add(() -> create(sync, template, pod));
                }
            }
        }
        Calls.slowStart(context, calls.size(), index -> calls.get(index).get(), done);
    }

    private static Call<?> create(Sync sync, Fields template, Pod pod) {
        Unstructured set = sync.owner();
        Key<Unstructured> key = keyOf(template, pod);
        Meta given = template.object("metadata", Meta::of);
        Fields labels = Fields.builder()
                .putAll(given.labels().toFields())
                .putAll(set.spec().object("selector").object("matchLabels"))
                .build();
        Meta meta = Meta.named(key.namespace(), key.name())
                .withLabels(Labels.of(labels))
                .withAnnotations(given.annotations())
                .withOwners(owners(set, pod, true));
        Unstructured claim = Unstructured.of(key.kind(), meta, Fields.of("spec", template.object("spec")));
        String what = "create Claim " + key.name() + " ";
        String whose = "Pod " + pod.name() + " in StatefulSet " + set.name();
        Call<Boolean> call = sync.api().call(server -> {
            boolean absent = server.get(key) == null;
            if (absent) {
                server.create(claim);
            }
            return absent;
        });
        return call.then(reply -> {
            if (!reply.isOk()) {
                sync.warning(
                        "FailedCreate",
                        () -> what + "for " + whose + " failed error: "
                                + reply.refusal().getMessage());
            } else if (reply.value()) {
                sync.normal("SuccessfulCreate", () -> what + whose + " success");
            }
        });
    }

    /** Has the garbage collector delete the pod's claims with the set, with the pod, or not at all. */
    void setOwners(Sync sync, Pod pod, boolean wanted) {
        Unstructured set = sync.owner();
        for (Fields template : templates(set)) {
            Unstructured claim = view().get(keyOf(template, pod));
            if (claim == null) {
                continue;
            }
            List<Owner> owners = new ArrayList<>(claim.meta().owners());
            owners.removeIf(owner -> is(owner, set) || is(owner, pod));
            if (owners.isEmpty() || owners.stream().noneMatch(Owner::controller)) {
                owners.addAll(owners(set, pod, wanted));
            }
            if (!owners.equals(claim.meta().owners())) {
                sync.api()
                        .patch(claim, current -> current.withMeta(current.meta().withOwners(owners)));
            }
        }
    }

    private static List<Owner> owners(Unstructured set, Pod pod, boolean wanted) {
        Fields policy = set.spec().object("persistentVolumeClaimRetentionPolicy");
        if (!wanted && "Delete".equals(policy.get("whenScaled"))) {
            return List.of(Owner.controller(pod));
        }
        return "Delete".equals(policy.get("whenDeleted")) ? List.of(Owner.controller(set)) : List.of();
    }

    private static boolean isOwnedBy(Unstructured claim, Pod pod) {
        for (Owner owner : claim.meta().owners()) {
            if (is(owner, pod)) {
                return true;
            }
        }
        return false;
    }

    private static boolean is(Owner owner, ApiObject object) {
        return owner.name().equals(object.name()) && owner.is(object.kind());
    }

    private View<Unstructured> view() {
        if (view == null) {
            view = context.view(Kind.PERSISTENT_VOLUME_CLAIM);
            view.onChange((before, after) -> {
                Key<Unstructured> set = before == null ? null : awaited.remove(before.key());
                if (set != null) {
                    wake.accept(set);
                }
            });
        }
        return view;
    }
}
