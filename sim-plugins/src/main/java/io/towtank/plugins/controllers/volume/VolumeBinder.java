package io.towtank.plugins.controllers.volume;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.EventRecorder;
import io.towtank.core.actor.WorkQueue;
import io.towtank.core.api.ApiClient;
import io.towtank.core.api.ApiException;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.View;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.engine.Timer;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.StorageClasses;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.shared.RateLimit;
import io.towtank.plugins.shared.Volumes;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Binds each claim to a volume: one that points at it, the smallest free one that fits, or a new one. A class that waits
 * for the first consumer leaves the choice of volume or node to the scheduler.
 */
public final class VolumeBinder {
    private static final Gap STORAGE = new Gap(
            "missing-storage",
            "A claim of a dump is bound to a volume that is not in the input; or a claim waits, and the input has no class and no volume at all.");

    /** Objects that are applied together reach the views one after the other, so a warning waits this long. */
    private static final long WARNING_DELAY = Times.SECOND;

    private static final Comparator<Unstructured> TIGHTEST = Comparator.<Unstructured>comparingInt(
                    volume -> volume.spec().list("accessModes").size())
            .thenComparingLong(Volumes::capacity);

    private final ActorContext context;
    private final EventRecorder events;
    private final View<Unstructured> claims;
    private final View<Unstructured> volumes;
    private final View<Unstructured> classes;
    private final View.Index<String, Unstructured> unboundByClass;
    private final View.Index<String, Unstructured> freeByClass;
    private final View.Index<Key<Unstructured>, Unstructured> volumesByClaim;
    private final View.Index<Key<Unstructured>, Unstructured> claimsByVolume;
    private final WorkQueue<Key<Unstructured>> queue;
    private final Provisioner provisioner;
    private final Set<String> unpairedInDump;
    /** The free volumes that a write is on its way to, or whose binding the view has yet to show. */
    private final Set<Key<Unstructured>> promised = new HashSet<>();

    private final Map<Key<Unstructured>, Timer> complaints = new HashMap<>();

    private VolumeBinder(ActorContext context, ApiClient client, Set<String> unpairedInDump) {
        this.context = context;
        this.unpairedInDump = unpairedInDump;
        this.events = context.events("persistentvolume-controller");
        this.claims = context.view(Kind.PERSISTENT_VOLUME_CLAIM);
        this.volumes = context.view(Kind.PERSISTENT_VOLUME);
        this.classes = context.view(Kind.STORAGE_CLASS);
        this.unboundByClass =
                claims.index(claim -> Volumes.volumeOf(claim) == null ? StorageClasses.nameOf(claim) : null);
        this.freeByClass =
                volumes.index(volume -> Volumes.claimOf(volume) == null ? StorageClasses.nameOf(volume) : null);
        this.volumesByClaim = volumes.index(Volumes::claimOf);
        this.claimsByVolume = claims.index(Volumes::volumeOf);
        // One worker, as upstream has: a claim chooses only when the one before it has its volume.
        this.queue = new WorkQueue<>(context, client, 1, this::sync);
        this.provisioner = new Provisioner(context, events);
    }

    public static Actor actor(ApiServer server, RateLimit limit) {
        Set<String> unpaired = unpairedInDump(server);
        return context -> {
            ApiClient client = limit.connect(context);
            VolumeBinder binder = new VolumeBinder(context, client, unpaired);
            binder.start();
            new Reclaimer(context, client, unpaired).start(binder.volumesByClaim);
        };
    }

    /** Returns the uids of the bound claims and volumes whose counterpart was never in the dump. */
    private static Set<String> unpairedInDump(ApiServer server) {
        Set<String> unpaired = new HashSet<>();
        for (Unstructured claim : server.list(Kind.PERSISTENT_VOLUME_CLAIM)) {
            Key<Unstructured> volume = Volumes.volumeOf(claim);
            if (volume != null && server.get(volume) == null) {
                unpaired.add(claim.uid());
            }
        }
        for (Unstructured volume : server.list(Kind.PERSISTENT_VOLUME)) {
            Key<Unstructured> claim = Volumes.claimOf(volume);
            if (claim != null
                    && server.get(claim) == null
                    && !Volumes.claimUid(volume).isEmpty()) {
                unpaired.add(volume.uid());
            }
        }
        return unpaired;
    }

    private void start() {
        claims.onChange((before, after) -> {
            if (after != null) {
                if (before == null
                        || !before.body().equals(after.body())
                        || !before.meta().annotations().equals(after.meta().annotations())) {
                    queue.add(after.key());
                }
            } else if (before != null) {
                provisioner.forget(before);
                withdrawComplaint(before.key());
            }
        });
        volumes.onChange((before, after) -> {
            Unstructured volume = after != null ? after : Objects.requireNonNull(before);
            promised.remove(volume.key());
            retry(claimsByVolume.get(volume.key()));
            Key<Unstructured> claim = Volumes.claimOf(volume);
            if (claim != null) {
                queue.add(claim);
            } else if (after != null
                    && (before == null
                            || !before.spec().equals(after.spec())
                            || !before.labels().equals(after.labels()))) {
                retryUnbound(StorageClasses.nameOf(volume));
            }
        });
        classes.onChange((before, after) -> {
            if (after != null) {
                retryUnbound(after.name());
                retryUnbound("");
            }
        });
    }

    private void retryUnbound(String className) {
        retry(unboundByClass.get(className));
    }

    private void retry(List<Unstructured> waiting) {
        waiting.forEach(claim -> queue.add(claim.key()));
    }

    private void sync(Key<Unstructured> key, ApiClient api) {
        withdrawComplaint(key);
        Unstructured claim = claims.get(key);
        if (claim == null) {
            return;
        }
        Key<Unstructured> named = Volumes.volumeOf(claim);
        if (named != null) {
            provisioner.forget(claim);
            follow(claim, named, api);
        } else if (!claim.isTerminating()) {
            findVolume(claim, api);
        }
    }

    private void follow(Unstructured claim, Key<Unstructured> named, ApiClient api) {
        Unstructured volume = volumes.get(named);
        boolean wasBound = Volumes.phase(claim).equals(Volumes.BOUND)
                || Volumes.phase(claim).equals("Lost");
        if (volume != null && (Volumes.pointsAt(volume, claim) || (wasBound && Volumes.claimOf(volume) == null))) {
            bind(claim, volume, api);
        } else if (wasBound && volume == null && unpairedInDump.contains(claim.uid())) {
            context.report(STORAGE.about(
                    claim.key(),
                    "it is bound to a volume that was not given; it stays Bound, but no new pod can use it"));
        } else if (wasBound) {
            lose(claim, named, api);
        } else if (volume == null) {
            complain(claim, "its volume " + named + " does not exist");
        } else if (Volumes.claimOf(volume) != null) {
            refuse(claim, "FailedBinding", "volume \"" + named + "\" already bound to a different claim.");
        } else {
            String misfit = Volumes.misfit(volume, claim, true);
            if (misfit == null) {
                bind(claim, volume, api);
            } else {
                refuse(claim, "VolumeMismatch", "Cannot bind to requested volume \"" + named + "\": " + misfit);
            }
        }
    }

    private void lose(Unstructured claim, Key<Unstructured> volume, ApiClient api) {
        if (!Volumes.phase(claim).equals("Lost")) {
            api.update(claim.withStatus(Fields.of("phase", "Lost")))
                    .onSuccess(lost -> events.warning(
                            lost.key(),
                            "ClaimLost",
                            () -> "Bound claim has lost its PersistentVolume " + volume
                                    + ". Data on the volume is lost!"));
        }
    }

    private void findVolume(Unstructured claim, ApiClient api) {
        for (Unstructured reserved : volumesByClaim.get(claim.key())) {
            if (Volumes.pointsAt(reserved, claim) && Volumes.canHold(reserved, claim)) {
                bind(claim, reserved, api);
                return;
            }
        }
        String className = StorageClasses.nameOf(claim);
        Unstructured storageClass = classes.get(Kind.STORAGE_CLASS.key(className));
        boolean waits = StorageClasses.waitsForConsumer(storageClass);
        Optional<Unstructured> free = freeByClass.count(className) == 0
                ? Optional.empty()
                : freeByClass.get(className).stream()
                        .filter(volume -> !promised.contains(volume.key())
                                && Volumes.canHold(volume, claim)
                                && Volumes.isSelectedBy(volume, claim))
                        .min(TIGHTEST);
        if (free.isPresent() && !waits) {
            bind(claim, free.get(), api);
        } else if (className.isEmpty()) {
            takeDefaultClass(claim, api);
        } else if (storageClass == null) {
            refuse(claim, "ProvisioningFailed", "storageclass.storage.k8s.io \"" + className + "\" not found");
        } else {
            awaitVolume(claim, storageClass, waits, free.isPresent());
        }
    }

    private void awaitVolume(Unstructured claim, Unstructured storageClass, boolean waits, boolean hasFree) {
        boolean provisions = !storageClass.body().string("provisioner", "").equals(Volumes.NO_PROVISIONER);
        if (waits && !claim.meta().annotations().has(Volumes.SELECTED_NODE)) {
            events.normal(
                    claim.key(),
                    "WaitForFirstConsumer",
                    () -> "waiting for first consumer to be created before binding");
            if (!provisions && !hasFree) {
                complain(claim, "its class has no provisioner, and no free volume fits it");
            }
        } else if (!provisions) {
            refuse(claim, "ProvisioningFailed", "no volume plugin matched name: " + Volumes.NO_PROVISIONER);
        } else if (claim.spec().has("selector")) {
            refuse(claim, "ProvisioningFailed", "claim Selector is not supported");
        } else {
            provisioner.provision(claim, storageClass);
        }
    }

    /** A claim that names no class gets the default one, even if that comes later. */
    private void takeDefaultClass(Unstructured claim, ApiClient api) {
        Optional<Unstructured> chosen =
                StorageClasses.namesNone(claim) ? StorageClasses.defaultAmong(classes.list()) : Optional.empty();
        if (chosen.isPresent()) {
            api.update(claim.withSpec(
                    claim.spec().with("storageClassName", chosen.get().name())));
        } else {
            String why = "no persistent volumes available for this claim and no storage class is set";
            events.normal(claim.key(), "FailedBinding", () -> why);
            complain(claim, why);
        }
    }

    /** The volume is written first, and only if it is still to be had, so no two claims get one volume. */
    private void bind(Unstructured claim, Unstructured volume, ApiClient api) {
        if (Volumes.phase(volume).equals(Volumes.BOUND)
                && Volumes.claimUid(volume).equals(claim.uid())) {
            if (!Volumes.phase(claim).equals(Volumes.BOUND)
                    || !claim.meta().annotations().has(Volumes.BIND_COMPLETED)) {
                api.patch(claim, current -> Volumes.boundClaim(current, volume));
            }
            return;
        }
        promised.add(volume.key());
        api.patch(volume, current -> take(current, claim)).then(reply -> {
            if (reply.isOk()) {
                api.patch(claim, current -> Volumes.boundClaim(current, reply.value()));
            } else {
                promised.remove(volume.key());
            }
        });
    }

    private static Unstructured take(Unstructured volume, Unstructured claim) {
        if (Volumes.claimOf(volume) != null && !Volumes.pointsAt(volume, claim)) {
            throw ApiException.conflict(volume.key(), "it is bound to another claim");
        }
        return Volumes.boundVolume(volume, claim);
    }

    private void refuse(Unstructured claim, String reason, String why) {
        events.warning(claim.key(), reason, () -> why);
        complain(claim, why);
    }

    private void complain(Unstructured claim, String why) {
        complaints.put(claim.key(), context.after(WARNING_DELAY, () -> {
            String text = "nothing in the cluster can serve the claim: " + why;
            boolean showsStorage = !volumes.list().isEmpty()
                    || !context.view(Kind.STORAGE_CLASS).list().isEmpty();
            context.report(
                    showsStorage
                            ? Diagnostic.mistake("unserved-claim", text).about(claim.key())
                            : STORAGE.about(
                                            claim.key(),
                                            text + "; the input has no StorageClass, so add the cluster's own")
                                    .unless(() -> !complaints.containsKey(claim.key())));
        }));
    }

    private void withdrawComplaint(Key<Unstructured> claim) {
        Timer complaint = complaints.remove(claim);
        if (complaint != null) {
            complaint.cancel();
        }
    }
}
