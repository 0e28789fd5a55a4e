package io.towtank.core.kubelet;

import io.towtank.core.model.Condition;
import io.towtank.core.model.Container;
import io.towtank.core.model.Container.Role;
import io.towtank.core.model.ContainerState;
import io.towtank.core.model.ContainerStatus;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import java.util.Arrays;
import java.util.List;

/** Derives a pod's phase and progress from its containers. */
final class Containers {
    private Containers() {}

    /** Whether nothing is left to run but sidecars. */
    static boolean areOver(ContainerRun[] containers) {
        boolean mainDone = true;
        for (ContainerRun container : containers) {
            if (container.spec.role() == Role.INIT && container.isDone() && !container.hasSucceeded()) {
                return true;
            }
            mainDone &= container.spec.role() != Role.MAIN || container.isDone();
        }
        return mainDone;
    }

    /** Whether no other main container runs, or has yet to. */
    static boolean isLastToRun(ContainerRun one, ContainerRun[] containers) {
        return Arrays.stream(containers)
                .allMatch(other -> other.equals(one) || other.spec.role() != Role.MAIN || other.isDone());
    }

    static boolean arePulling(ContainerRun[] containers) {
        for (ContainerRun container : containers) {
            if (container.creation.isPulling()) {
                return true;
            }
        }
        return false;
    }

    static List<ContainerStatus> statuses(ContainerRun[] containers) {
        ContainerStatus[] all = new ContainerStatus[containers.length];
        for (int i = 0; i < all.length; i++) {
            all[i] = containers[i].status();
        }
        return List.of(all);
    }

    /** Ends all containers after a reboot, and returns whether any is to run in a new sandbox. */
    static boolean lose(ContainerRun[] containers, boolean mayRestart) {
        Arrays.stream(containers).forEach(ContainerRun::lose);
        return !areOver(containers) && (mayRestart || Arrays.stream(containers).noneMatch(ContainerRun::hasStarted));
    }

    static boolean mayPull(ContainerRun[] containers) {
        for (ContainerRun container : containers) {
            if (ImageManager.isNeededBy(container)) {
                return true;
            }
        }
        return false;
    }

    /**
     * Takes the next step of a pod's stop, and returns whether any container still runs. All run their hooks at once.
     * The main containers get SIGTERM together; then the sidecars, one by one from the last.
     */
    static boolean stopNext(ContainerRun[] containers, long deadline) {
        Termination lastSidecar = null;
        boolean mainRuns = false;
        for (ContainerRun container : containers) {
            if (container.isRunning()) {
                Termination termination = container.terminate("Stopping container " + container.spec.name(), deadline);
                if (container.spec.role() == Role.SIDECAR) {
                    lastSidecar = termination;
                } else {
                    termination.takeTurn();
                    mainRuns = true;
                }
            }
        }
        if (!mainRuns && lastSidecar != null) {
            lastSidecar.takeTurn();
        }
        return mainRuns || lastSidecar != null;
    }

    static boolean areReady(ContainerRun[] containers) {
        for (ContainerRun container : containers) {
            if (container.spec.role() != Role.INIT && !container.isReady()) {
                return false;
            }
        }
        return true;
    }

    /** The names of the init containers that have not succeeded, and of the sidecars that have not started. */
    static List<String> incomplete(ContainerRun[] containers) {
        return Arrays.stream(containers)
                .filter(container -> container.spec.role() != Role.MAIN && !container.hasInitialized())
                .map(container -> container.spec.name())
                .toList();
    }

    /** Only the main containers decide it. */
    static Phase phase(ContainerRun[] containers, boolean ended) {
        for (ContainerRun container : containers) {
            if (container.spec.role() == Role.MAIN && !(ended ? container.hasSucceeded() : container.hasStarted())) {
                return ended ? Phase.FAILED : Phase.PENDING;
            }
        }
        return ended ? Phase.SUCCEEDED : Phase.RUNNING;
    }

    /** Sets each container to what the pod's status says of it, or to what its phase implies. */
    static void adopt(ContainerRun[] containers, Pod given, long startTime) {
        Condition ready = given.status().conditions().get(Condition.READY);
        for (ContainerRun container : containers) {
            Container spec = container.spec;
            ContainerStatus found =
                    given.phase() == Phase.RUNNING ? assumed(spec, startTime, ready == null || ready.isTrue()) : null;
            List<ContainerStatus> listed = spec.role() == Role.MAIN
                    ? given.status().containers()
                    : given.status().initContainers();
            for (ContainerStatus each : listed) {
                found = each.name().equals(spec.name()) ? each : found;
            }
            if (found != null) {
                container.adopt(found);
            }
        }
    }

    /** The status of a container of a pod that has been Running since then. */
    static ContainerStatus assumed(Container spec, long since, boolean ready) {
        ContainerState state = spec.role() == Role.INIT
                ? new ContainerState.Terminated(0, "Completed", "", since, since)
                : new ContainerState.Running(since);
        return new ContainerStatus(spec.name(), spec.image(), state, null, ready, 0, Fields.EMPTY);
    }
}
