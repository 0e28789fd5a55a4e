package io.towtank.core.api.kinds;

import io.towtank.core.api.rules.Edits;
import io.towtank.core.model.Fields;
import java.util.List;
import java.util.Set;

/**
 * Drops from a spec the zero values that the real server cannot tell from an absent field, such as {@code hostNetwork:
 * false}. Adding one to a template therefore starts no rollout. A field that is a pointer upstream keeps its zero.
 */
final class ZeroValues {
    private static final Set<String> SCALARS = Set.of("""
            clusterIP containerName effect externalName healthCheckNodePort host hostIP hostIPC hostNetwork hostPID
            hostPort hostname initialDelaySeconds key loadBalancerIP medium minReadySeconds name nodeName nodePort
            operator paused podCIDR prefix priorityClassName providerID publishNotReadyAddresses readOnly
            serviceAccount serviceAccountName stdin stdinOnce subPath subPathExpr subdomain targetPort tty
            unschedulable value volumeName workingDir""".split("\\s"));

    /** Their keys are the user's, so only an empty map is dropped. */
    private static final Set<String> MAPS =
            Set.of("annotations", "labels", "limits", "matchLabels", "nodeSelector", "overhead", "requests");

    /** Inside these objects, every field keeps its zero. */
    private static final Set<String> KEPT = Set.of("azureDisk", "csi", "httpHeaders", "options", "sysctls");

    /** These are defaulted separately, once for all objects that share them. */
    private static final Set<String> SHARED = Set.of("containers", "initContainers", "template");

    private ZeroValues() {}

    /** Gives back the same instance when it drops nothing. */
    static Fields dropped(Fields fields) {
        Fields result = fields;
        for (int i = 0; i < fields.size(); i++) {
            String key = fields.keyAt(i);
            Object value = fields.valueAt(i);
            if (value instanceof List<?> list) {
                result = list.isEmpty()
                        ? result.without(key)
                        : isEntered(key) && holdsObjects(list) ? Edits.each(result, key, ZeroValues::dropped) : result;
            } else if (value instanceof Fields ? MAPS.contains(key) : SCALARS.contains(key)) {
                result = result.withUnlessZero(key, value);
            } else if (value instanceof Fields inner && isEntered(key) && !isPlainSelector(key, inner)) {
                result = result.with(key, dropped(inner));
            }
        }
        return result;
    }

    private static boolean holdsObjects(List<?> list) {
        for (int i = 0; i < list.size(); i++) {
            if (!(list.get(i) instanceof Fields)) {
                return false;
            }
        }
        return true;
    }

    private static boolean isEntered(String key) {
        return !KEPT.contains(key) && !SHARED.contains(key);
    }

    /** A Service and a ReplicationController give their selector as a map. */
    private static boolean isPlainSelector(String key, Fields selector) {
        return key.equals("selector") && !selector.has("matchLabels") && !selector.has("matchExpressions");
    }
}
