package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Backoff;
import io.towtank.core.model.Times;
import org.jspecify.annotations.Nullable;

/**
 * What holds a whole pod in ContainerCreating. Tries that must fail are left out: once the cause may be gone, the next
 * one is worked out from their rhythm.
 *
 * @param since the time of the first try
 */
record SandboxWait(Cause cause, long since) {
    private static final Backoff MOUNTS = new Backoff(500 * Times.MILLISECOND, 122 * Times.SECOND);

    enum Cause {
        MOUNT,
        GATE,
        ADDRESS
    }

    /** Mounts the pod's volumes and finds it an address, or tells of what it must wait for. */
    static @Nullable Cause attempt(PodWorker worker) {
        KubeletEnvironment shared = worker.kubelet().shared();
        String problem = shared.configs.missingVolume(worker);
        boolean gated = false;
        for (VolumeGate gate : shared.volumeGates) {
            gated |= gate.holds(worker);
        }
        if (problem != null) {
            worker.warning("FailedMount", () -> problem);
            return Cause.MOUNT;
        } else if (gated) {
            return Cause.GATE;
        }
        String shortage = PodAddresses.shortage(worker.pod(), worker.kubelet());
        if (shortage == null) {
            return null;
        }
        worker.warning(
                "FailedCreatePodSandBox",
                () -> "Failed to create pod sandbox: rpc error: code = Unknown desc = failed to setup network for"
                        + " sandbox: " + shortage);
        return Cause.ADDRESS;
    }

    long nextTry(ActorContext context) {
        return switch (cause) {
            case MOUNT -> nextMount(context.now());
            case GATE -> context.now();
            case ADDRESS -> PodWorker.nextSync(since, context.now(), context);
        };
    }

    private long nextMount(long now) {
        long time = since;
        for (int failures = 1; time < now && MOUNTS.after(failures) < MOUNTS.max(); failures++) {
            time += MOUNTS.after(failures);
        }
        return time >= now ? time : now + Math.floorMod(time - now, MOUNTS.max());
    }
}
