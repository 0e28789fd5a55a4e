package io.towtank.core.api.rules;

import io.towtank.core.model.Condition;
import io.towtank.core.model.Container;
import io.towtank.core.model.ContainerState;
import io.towtank.core.model.ContainerStatus;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** The cells of {@code kubectl get}. Times are nanoseconds since the epoch. */
public final class Columns {
    private static final String INITIALIZING = "PodInitializing";

    private Columns() {}

    /** A pod's READY: {@code 1/2}. Sidecars count. */
    public static String ready(Pod pod) {
        long all = pod.spec().allContainers().stream()
                .filter(container -> container.role() != Container.Role.INIT)
                .count();
        return readyContainers(pod) + "/" + all;
    }

    private static long readyContainers(Pod pod) {
        return mainAndSidecarStatuses(pod).stream()
                .filter(container -> container.ready() && container.state() instanceof ContainerState.Running)
                .count();
    }

    /** A pod's STATUS: {@code Running}, {@code Init:0/2}, {@code CrashLoopBackOff}, {@code OutOfpods}. */
    public static String status(Pod pod) {
        if (pod.isTerminating() && !pod.isFinished()) {
            return pod.status().reason().equals("NodeLost") ? "Unknown" : "Terminating";
        }
        String initializing = initStatus(pod);
        if (!initializing.isEmpty()) {
            return initializing;
        }
        for (ContainerStatus container : pod.status().containers()) {
            String reason = reason(container.state());
            if (reason.equals("Completed") && readyContainers(pod) > 0) {
                return pod.isReady() ? "Running" : "NotReady";
            }
            if (!reason.isEmpty()) {
                return reason;
            }
        }
        Condition scheduled = pod.status().conditions().get(Condition.POD_SCHEDULED);
        if (scheduled != null && scheduled.reason().equals("SchedulingGated")) {
            return scheduled.reason();
        }
        return pod.status().reason().isEmpty()
                ? pod.phase().toString()
                : pod.status().reason();
    }

    /** A pod's RESTARTS: {@code 0}, {@code 3 (20s ago)}. */
    public static String restarts(Pod pod, long now) {
        int restarts = 0;
        long last = Times.NEVER;
        for (ContainerStatus container : initStatus(pod).isEmpty()
                ? mainAndSidecarStatuses(pod)
                : pod.status().initContainers()) {
            restarts += container.restartCount();
            if (container.lastState() instanceof ContainerState.Terminated end) {
                last = Math.max(last, end.finishedAt());
            }
        }
        return restarts + (restarts == 0 || last == Times.NEVER ? "" : " (" + age(last, now) + " ago)");
    }

    /** A node's STATUS: {@code Ready}, {@code NotReady,SchedulingDisabled}. */
    public static String status(Node node) {
        return (node.isReady() ? "Ready" : "NotReady") + (node.isUnschedulable() ? ",SchedulingDisabled" : "");
    }

    /** An AGE, with kubectl's two or three significant figures: {@code 90s}, {@code 5m30s}, {@code 3d4h}. */
    public static String age(long since, long now) {
        if (since == Times.NEVER) {
            return "<unknown>";
        }
        long seconds = Math.max(0, now - since) / Times.SECOND;
        long minutes = seconds / 60;
        long hours = minutes / 60;
        long days = hours / 24;
        if (minutes < 2) {
            return seconds + "s";
        } else if (hours < 3) {
            return minutes + "m" + rest(minutes < 10, seconds % 60, "s");
        } else if (hours < 48) {
            return hours + "h" + rest(hours < 8, minutes % 60, "m");
        } else if (days < 2 * 365) {
            return days + "d" + rest(days < 8, hours % 24, "h");
        }
        return days / 365 + "y" + rest(days < 8 * 365, days % 365, "d");
    }

    /** How many have each status, as in {@code 1 Pending, 3 Running}; or {@code none}. */
    public static <T> String census(List<T> objects, Function<T, String> status) {
        Map<String, Integer> counts = new TreeMap<>();
        objects.forEach(object -> counts.merge(status.apply(object), 1, Integer::sum));
        List<String> parts = new ArrayList<>();
        counts.forEach((word, count) -> parts.add(count + " " + word));
        return parts.isEmpty() ? "none" : String.join(", ", parts);
    }

    private static String rest(boolean shown, long amount, String unit) {
        return shown && amount != 0 ? amount + unit : "";
    }

    /** Empty once the init containers have finished. */
    private static String initStatus(Pod pod) {
        List<ContainerStatus> statuses = pod.status().initContainers();
        if (pod.status().conditions().isTrue("Initialized")) {
            return "";
        }
        for (int i = 0; i < statuses.size(); i++) {
            ContainerState state = statuses.get(i).state();
            boolean initialized = state instanceof ContainerState.Terminated end
                    ? end.exitCode() == 0
                    : state instanceof ContainerState.Running && isSidecar(pod, statuses.get(i));
            if (!initialized) {
                String reason = reason(state);
                return "Init:"
                        + (reason.isEmpty() || reason.equals(INITIALIZING)
                                ? i + "/" + pod.spec().initContainers().size()
                                : reason);
            }
        }
        return "";
    }

    private static String reason(ContainerState state) {
        if (state instanceof ContainerState.Terminated end) {
            return end.reason().isEmpty() ? "ExitCode:" + end.exitCode() : end.reason();
        }
        return state instanceof ContainerState.Waiting waiting ? waiting.reason() : "";
    }

    private static List<ContainerStatus> mainAndSidecarStatuses(Pod pod) {
        List<ContainerStatus> statuses = new ArrayList<>(pod.status().containers());
        pod.status().initContainers().stream()
                .filter(status -> isSidecar(pod, status))
                .forEach(statuses::add);
        return statuses;
    }

    private static boolean isSidecar(Pod pod, ContainerStatus status) {
        return pod.spec().initContainers().stream()
                .anyMatch(
                        container -> container.name().equals(status.name()) && container.role() != Container.Role.INIT);
    }
}
