package io.towtank.plugins.autoscaler;

import io.towtank.core.model.Condition;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;

/** What the autoscaler asks of a pod in more than one place. */
final class Pods {
    /** How the names of the autoscaler's annotations begin. */
    static final String PREFIX = "cluster-autoscaler.kubernetes.io/";

    static final String GPU = "nvidia.com/gpu";

    private static final String DAEMON_ANNOTATION = PREFIX + "daemonset-pod";

    private Pods() {}

    /** The value of one of the autoscaler's annotations; empty when it is absent. */
    static String annotation(Pod pod, String name) {
        return pod.meta().annotations().isEmpty()
                ? ""
                : pod.meta().annotations().string(PREFIX + name, "");
    }

    /** A DaemonSet of any API group counts. */
    static boolean isDaemon(Pod pod) {
        Owner controller = pod.meta().controller();
        return (controller != null && controller.kind().equals("DaemonSet"))
                || "true".equals(pod.meta().annotations().get(DAEMON_ANNOTATION));
    }

    /** Whether it belongs to its node, and so comes and goes with it. */
    static boolean isResident(Pod pod) {
        return pod.isMirror() || isDaemon(pod);
    }

    static boolean isUnschedulable(Pod pod) {
        if (pod.isBound() || !pod.isActive()) {
            return false;
        }
        Condition scheduled = pod.status().conditions().get(Condition.POD_SCHEDULED);
        return scheduled != null
                && scheduled.status().equals("False")
                && scheduled.reason().equals("Unschedulable");
    }

    /** Whether two versions of a pod are the same in all that the autoscaler reads outside the status. */
    static boolean isSameButForStatus(Pod before, Pod after) {
        return before.meta().deletionTime() == after.meta().deletionTime()
                && before.specFields().equals(after.specFields())
                && before.labels().equals(after.labels())
                && before.meta().annotations().equals(after.meta().annotations())
                && before.meta().owners().equals(after.meta().owners());
    }

    /** From when a terminating pod is taken for stuck. As upstream, this counts its grace period a second time. */
    static long overdueAt(Pod pod) {
        return pod.meta().deletionTime() + Times.seconds(pod.spec().gracePeriodSeconds()) + 30 * Times.SECOND;
    }

    static boolean isOverdue(Pod pod, long now) {
        return pod.isTerminating() && overdueAt(pod) <= now;
    }
}
