package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Latencies;
import io.towtank.core.api.ApiClient;
import io.towtank.core.engine.Range;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Key;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A kubelet's static pods and their mirror pods. A mirror is made only after admission, over a connection of its own, so
 * for a while the kubelet counts a pod of which the scheduler knows nothing.
 */
final class StaticPods {
    /** The periodic sync, which alone notices a mirror that was force-deleted. */
    private static final Range NEXT_SYNC = new Range(60 * Times.SECOND, 90 * Times.SECOND);

    private final Kubelet kubelet;
    private final ActorContext context;
    private final ApiClient api;
    private final Map<Key<Pod>, Entry> entries = new LinkedHashMap<>();

    private static final class Entry {
        final Pod pod;

        @Nullable
        PodWorker worker;

        @Nullable
        Pod mirror;

        long mirroredAt = Times.NEVER;
        boolean leaving;
        /** The manifest that has replaced this one, and waits for its pod to stop. */
        @Nullable
        Pod successor;

        Entry(Pod pod) {
            this.pod = pod;
        }
    }

    StaticPods(Kubelet kubelet) {
        this.kubelet = kubelet;
        this.context = kubelet.context();
        this.api = context.connect(Latencies.MIRROR_POD);
    }

    @Nullable
    PodWorker workerOf(Key<Pod> key) {
        Entry entry = entries.get(key);
        return entry == null ? null : entry.worker;
    }

    void add(Pod pod) {
        Entry old = entries.get(pod.key());
        if (old != null) {
            if (old.leaving || !old.pod.uid().equals(pod.uid())) {
                remove(pod.key());
                if (entries.containsKey(pod.key())) {
                    old.successor = pod;
                } else {
                    add(pod);
                }
            }
            return;
        }
        Entry entry = new Entry(pod);
        entries.put(pod.key(), entry);
        String node = pod.nodeName();
        context.note(pod.key(), () -> "the static pod arrived on " + node + ", unknown to the API");
        kubelet.admit(
                pod,
                true,
                preempt -> {
                    if (kubelet.config().mirrorPodFirst) {
                        mirror(entry, preempt);
                    } else {
                        preempt.run();
                    }
                },
                () -> {
                    PodWorker worker = kubelet.take(pod, true);
                    entry.worker = worker;
                    worker.status().setTarget(entry.mirror);
                    worker.start();
                    if (entry.mirror == null) {
                        mirror(entry, () -> {});
                    }
                });
    }

    void remove(Key<Pod> key) {
        Entry entry = entries.get(key);
        PodWorker worker = entry == null ? null : entry.worker;
        if (entry == null || worker == null) {
            entries.remove(key);
            return;
        }
        entry.successor = null;
        if (!entry.leaving) {
            entry.leaving = true;
            context.note(key, () -> "the static pod's file was removed");
            worker.status().setTarget(null);
            worker.stop(entry.pod.spec().gracePeriodSeconds(), StopReason.PLAIN);
            worker.afterEnd(() -> dropMirror(entry, () -> {
                entries.remove(key);
                Pod successor = entry.successor;
                if (successor != null) {
                    kubelet.whenFree(() -> add(successor));
                }
            }));
        }
    }

    private void mirror(Entry entry, Runnable then) {
        api.create(StaticManifest.mirrorOf(entry.pod, kubelet.machine().node())).then(reply -> {
            if (reply.isOk()) {
                entry.mirror = reply.value();
                entry.mirroredAt = context.now();
                if (entry.worker != null && !entry.leaving) {
                    entry.worker.status().setTarget(reply.value());
                    entry.worker.report();
                }
            } else {
                context.finding(
                        "mirror-refused",
                        "the static pod " + entry.pod.key() + " runs without a mirror pod: "
                                + reply.refusal().getMessage());
            }
            then.run();
        });
    }

    private void dropMirror(Entry entry, Runnable then) {
        // The mirror is looked up on arrival, since its creation may be on the way ahead of this call.
        api.call(server -> {
                    Pod mirror = entry.mirror;
                    entry.mirror = null;
                    return mirror == null ? entry.pod : server.delete(mirror.key(), StatusWriter.atOnce(mirror));
                })
                .then(reply -> then.run());
    }

    void mirrorChanged(@Nullable Pod before, @Nullable Pod after) {
        Pod shown = after != null ? after : before;
        Entry entry = shown == null ? null : entries.get(shown.key());
        if (entry == null) {
            if (before == null && after != null) {
                adopt(after);
            }
            return;
        }
        if (shown == null
                || entry.leaving
                || entry.mirror == null
                || !entry.mirror.uid().equals(shown.uid())) {
            return;
        }
        Runnable again = () -> {
            if (!entry.leaving) {
                mirror(entry, () -> {});
            }
        };
        if (after == null) {
            entry.mirror = null;
            context.after(NEXT_SYNC.draw(context.random()), again);
        } else if (!after.isTerminating()) {
            if (entry.worker != null) {
                entry.worker.seeStatus(after);
            }
        } else if (before == null || !before.isTerminating()) {
            kubelet.whenFree(() -> dropMirror(entry, again));
        }
    }

    /** A mirror pod that this kubelet did not make stands for a static pod that was there before the simulation. */
    private void adopt(Pod mirror) {
        Pod current = kubelet.shared().server.get(mirror.key());
        if (current != null && current.uid().equals(mirror.uid()) && !mirror.isFinished()) {
            Entry entry = new Entry(StaticManifest.behind(mirror));
            entries.put(mirror.key(), entry);
            entry.mirror = mirror;
            entry.worker = kubelet.take(entry.pod, true);
            entry.worker.adopt(mirror);
            mirrorChanged(null, mirror);
        }
    }

    /** Journals the race, if a mirror pod that is missing or only moments old may be why that pod finds no room. */
    void explainRefusal(Pod refused) {
        for (Entry entry : entries.values()) {
            long age = entry.mirroredAt == Times.NEVER ? Long.MAX_VALUE : context.now() - entry.mirroredAt;
            if (entry.worker != null && (entry.mirror == null || age < Times.SECOND)) {
                Key<Pod> key = entry.pod.key();
                boolean missing = entry.mirror == null;
                context.note(
                        refused.key(),
                        () -> "the kubelet refused it: it already counts the static pod " + key + ", whose mirror pod "
                                + (missing
                                        ? "is not in the API yet"
                                        : "reached the API only "
                                                + Durations.format(age / Times.MILLISECOND * Times.MILLISECOND)
                                                + " ago"));
                return;
            }
        }
    }
}
