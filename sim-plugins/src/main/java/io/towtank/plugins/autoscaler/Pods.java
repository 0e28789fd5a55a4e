package io.towtank.plugins.autoscaler;

import io.towtank.core.model.Condition;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;

/** Classifies pods as the autoscaler does. */
final class Pods {
    static final String KEY_PREFIX = "cluster-autoscaler.kubernetes.io/";

    private static final String DAEMON_ANNOTATION = KEY_PREFIX + "daemonset-pod";

    private Pods() {}

    /** Returns one of the autoscaler's annotations, or an empty string if it is absent. */
    static String annotation(Pod pod, String name) {
        Fields annotations = pod.meta().annotations();
        return annotations.isEmpty() ? "" : annotations.string(KEY_PREFIX + name, "");
    }

    /** A DaemonSet of any API group counts. */
    static boolean isDaemon(Pod pod) {
        Owner controller = pod.meta().controller();
        return (controller != null && controller.kind().equals("DaemonSet"))
                || "true".equals(pod.meta().annotations().get(DAEMON_ANNOTATION));
    }

    static boolean isDaemonOrMirror(Pod pod) {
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

    /** Compares everything that the autoscaler reads of a pod, except the status. */
    static boolean equalsIgnoringStatus(Pod before, Pod after) {
        return before.meta().deletionTime() == after.meta().deletionTime()
                && before.specFields().equals(after.specFields())
                && before.labels().equals(after.labels())
                && before.meta().annotations().equals(after.meta().annotations())
                && before.meta().owners().equals(after.meta().owners());
    }

    /** When a terminating pod starts to be ignored. Like upstream, this adds the grace period a second time. */
    static long longTerminatingAt(Pod pod) {
        return pod.meta().deletionTime() + Times.seconds(pod.spec().gracePeriodSeconds()) + 30 * Times.SECOND;
    }

    static boolean isLongTerminating(Pod pod, long now) {
        return pod.isTerminating() && longTerminatingAt(pod) <= now;
    }
}
