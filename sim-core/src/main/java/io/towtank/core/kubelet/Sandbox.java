package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Backoff;
import io.towtank.core.engine.Range;
import io.towtank.core.model.Times;
import org.jspecify.annotations.Nullable;

/**
 * Makes a pod's sandbox, for which it needs its volumes and an address. Tries that must fail are left out: once the
 * obstacle may be gone, the next try is worked out from their rhythm.
 */
final class Sandbox {
    private static final Backoff MOUNTS = new Backoff(500 * Times.MILLISECOND, 122 * Times.SECOND);

    /** A pod whose sync has failed is synced again after this long. */
    private static final Range RESYNC = new Range(10 * Times.SECOND, 15 * Times.SECOND);

    enum Obstacle {
        MOUNT,
        ATTACHMENT,
        ADDRESS
    }

    /** What holds a pod in ContainerCreating, and when it was first found. */
    record Wait(Obstacle obstacle, long since) {
        long nextTry(ActorContext context) {
            return switch (obstacle) {
                case MOUNT -> nextMount(since, context.now());
                case ATTACHMENT -> context.now();
                case ADDRESS -> nextSync(since, context.now(), context);
            };
        }
    }

    private Sandbox() {}

    /** Returns what the pod must wait for, or {@code null} if it has its sandbox. */
    static @Nullable Wait create(PodWorker worker, @Nullable Wait before) {
        ActorContext context = worker.kubelet().context();
        Obstacle obstacle = obstacle(worker);
        if (obstacle != null) {
            return before != null && before.obstacle() == obstacle ? before : new Wait(obstacle, context.now());
        }
        KubeletGaps.inVolumes(worker.pod(), worker.kubelet().shared().server, context);
        // The kubelet starts a pod's probes only when its volumes are mounted.
        if (before != null && before.obstacle() != Obstacle.ADDRESS) {
            for (ContainerRun container : worker.containers) {
                container.prober.beatFrom(context.now());
            }
        }
        return null;
    }

    private static @Nullable Obstacle obstacle(PodWorker worker) {
        KubeletEnvironment shared = worker.kubelet().shared();
        String problem = shared.configs.missingVolume(worker);
        boolean detached = shared.volumes.holds(worker);
        if (problem != null) {
            worker.warning("FailedMount", () -> problem);
            return Obstacle.MOUNT;
        } else if (detached) {
            return Obstacle.ATTACHMENT;
        }
        String shortage = PodAddresses.shortage(worker.pod(), worker.kubelet());
        if (shortage == null) {
            return null;
        }
        worker.warning(
                "FailedCreatePodSandBox",
                () -> "Failed to create pod sandbox: rpc error: code = Unknown desc = failed to setup network for"
                        + " sandbox: " + shortage);
        return Obstacle.ADDRESS;
    }

    /** The first sync from that time on, of a pod whose syncs have been failing since then. */
    static long nextSync(long failingSince, long notBefore, ActorContext context) {
        long from = Math.max(notBefore, failingSince + 1);
        return from + Math.floorMod(failingSince - from, RESYNC.draw(context.random()));
    }

    private static long nextMount(long since, long now) {
        long time = since;
        for (int failures = 1; time < now && MOUNTS.after(failures) < MOUNTS.max(); failures++) {
            time += MOUNTS.after(failures);
        }
        return time >= now ? time : now + Math.floorMod(time - now, MOUNTS.max());
    }
}
