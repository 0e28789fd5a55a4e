package io.towtank.plugins.scheduler;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Beat;
import io.towtank.core.api.ApiException;
import io.towtank.core.api.Call;
import io.towtank.core.engine.Timer;
import io.towtank.core.engine.Urgency;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.core.scheduler.Completion;
import io.towtank.core.scheduler.Handle;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.plugins.scheduler.VolumeMatcher.Choice;
import io.towtank.plugins.shared.Volumes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes the choices for a pod's claims to the API, and waits until the volume controller has bound them all. */
final class VolumeBinder {
    private final Handle handle;
    private final Storage storage;
    private final long timeout;
    private final Map<Key<Pod>, Wait> byPod = new LinkedHashMap<>();
    private final Map<Key<?>, Set<Wait>> byObject = new HashMap<>();
    private boolean watching;

    VolumeBinder(Handle handle, long timeout) {
        this.handle = handle;
        this.timeout = timeout;
        storage = new Storage(handle);
    }

    void start(Key<Pod> pod, List<Choice> choices, Completion done, Runnable onBound) {
        if (!watching) {
            watching = true;
            watch(Kind.PERSISTENT_VOLUME_CLAIM);
            watch(Kind.PERSISTENT_VOLUME);
            watch(Kind.NODE);
        }
        Wait wait = new Wait(pod, choices, done, onBound);
        byPod.put(pod, wait);
        wait.write(0);
    }

    void cancel(Key<Pod> pod) {
        Wait wait = byPod.remove(pod);
        if (wait != null) {
            wait.end();
        }
    }

    private <T extends ApiObject> void watch(Kind<T> kind) {
        handle.view(kind).onChange((before, after) -> {
            T object = Objects.requireNonNull(after == null ? before : after);
            Set<Wait> waits = byObject.get(object.key());
            // Of a node, a check reads only that it exists, and its labels.
            if (waits != null
                    && !(before instanceof Node
                            && after != null
                            && before.labels().equals(after.labels()))) {
                waits.forEach(Wait::scheduleCheck);
            }
        });
    }

    private final class Wait {
        private final Key<Pod> pod;
        private final List<Choice> choices;
        private final Completion done;
        private final Runnable onBound;
        private final Set<Key<?>> watched = new LinkedHashSet<>();
        private final Map<Key<?>, Long> written = new LinkedHashMap<>(4);
        private @Nullable Beat poll;
        private @Nullable Timer deadline;
        private boolean finished;

        Wait(Key<Pod> pod, List<Choice> choices, Completion done, Runnable onBound) {
            this.pod = pod;
            this.choices = choices;
            this.done = done;
            this.onBound = onBound;
        }

        void write(int position) {
            if (finished) {
                return;
            }
            if (position == choices.size()) {
                await();
                return;
            }
            Choice choice = choices.get(position);
            Unstructured volume = choice.volume();
            Call<Unstructured> call = volume == null
                    ? handle.api()
                            .patch(
                                    choice.claim(),
                                    claim -> claim.withMeta(
                                            claim.meta().withAnnotation(Volumes.SELECTED_NODE, choice.node())))
                    : handle.api().patch(volume, current -> withClaimRef(current, choice.claim()));
            call.then(reply -> {
                if (reply.isOk()) {
                    written.put(reply.value().key(), reply.value().meta().version());
                    write(position + 1);
                } else {
                    done.fail(reply.refusal().getMessage());
                }
            });
        }

        /** Upstream polls once a second. Here a poll is skipped while nothing that it reads has changed. */
        private void await() {
            ActorContext context = handle.context();
            poll = new Beat(context, context.now() + Times.SECOND, Times.SECOND, this::checkBindings);
            deadline = context.at(
                    context.now() + timeout,
                    Urgency.RETRY,
                    () -> done.fail("binding volumes: context deadline exceeded"));
            List<String> claims = new ArrayList<>(choices.size());
            choices.forEach(choice -> claims.add(choice.claim().name()));
            String node = choices.get(0).node();
            context.note(
                    pod,
                    () -> "holds room on " + node + " and waits until its claims are bound: "
                            + String.join(", ", claims));
            written.keySet().forEach(this::listenTo);
            choices.forEach(choice -> listenTo(choice.claim().key()));
            listenTo(Kind.NODE.key(node));
            scheduleCheck();
        }

        private void listenTo(Key<?> key) {
            watched.add(key);
            byObject.computeIfAbsent(key, unseen -> new LinkedHashSet<>()).add(this);
        }

        void scheduleCheck() {
            if (poll != null) {
                poll.wake();
            }
        }

        private void checkBindings() {
            boolean allBound = true;
            for (int i = 0; i < choices.size() && !finished; i++) {
                allBound &= isBound(choices.get(i));
            }
            if (allBound && !finished) {
                cancel(pod);
                onBound.run();
                done.succeed();
            }
        }

        private boolean isBound(Choice choice) {
            String name = choice.claim().name();
            NodeInfo node = handle.cluster().node(choice.node());
            Unstructured claim = storage.claim(choice.claim().namespace(), name);
            if (node == null || claim == null) {
                return fail(
                        node == null
                                ? "failed to get node \"" + choice.node() + "\""
                                : "failed to check binding: " + Storage.notFound("persistentvolumeclaim", name));
            }
            Unstructured volume = storage.volume(
                    choice.volume() == null
                            ? Storage.volumeName(claim)
                            : choice.volume().name());
            if (choice.volume() == null) {
                if (showsWrite(claim)
                        && !choice.node().equals(claim.meta().annotations().string(Volumes.SELECTED_NODE))) {
                    return fail("provisioning failed for PVC \"" + name + "\"");
                }
            } else if (volume == null || (showsWrite(volume) && !volume.spec().has("claimRef"))) {
                return fail("ClaimRef got reset for pv \"" + choice.volume().name() + "\"");
            }
            if (volume == null && !Storage.volumeName(claim).isEmpty()) {
                listenTo(Kind.PERSISTENT_VOLUME.key(Storage.volumeName(claim)));
            }
            if (volume != null && !Storage.reaches(volume, node.node())) {
                return fail("pv \"" + volume.name() + "\" node affinity doesn't match node \"" + choice.node() + "\"");
            }
            return volume != null && Storage.isBound(claim);
        }

        private boolean showsWrite(Unstructured object) {
            return object.meta().version() >= written.getOrDefault(object.key(), 0L);
        }

        private boolean fail(String why) {
            done.fail("binding volumes: " + why);
            return false;
        }

        void end() {
            finished = true;
            if (deadline != null) {
                deadline.cancel();
            }
            watched.forEach(key -> byObject.computeIfPresent(
                    key, (same, waits) -> waits.remove(this) && waits.isEmpty() ? null : waits));
        }
    }

    private static Unstructured withClaimRef(Unstructured volume, Unstructured claim) {
        Key<Unstructured> holder = Volumes.claimOf(volume);
        if (holder != null && !holder.equals(claim.key())) {
            throw ApiException.conflict(
                    volume.key(),
                    "the object has been modified; please apply your changes to the latest version and try again");
        }
        return Volumes.reserve(volume, claim);
    }
}
