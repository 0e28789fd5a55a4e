package io.towtank.core.kubelet;

import io.towtank.core.kubelet.Admission.Refusal;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Sysctls;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Refuses a pod that asks for what its kubelet forbids: an unsafe sysctl, or another operating system. */
final class PodAllowlist {
    private static final String OS_LABEL = "kubernetes.io/os";
    private static final List<String> IPC_SYSCTLS = List.of("kernel.shm", "kernel.msg", "kernel.sem", "fs.mqueue.");

    private PodAllowlist() {}

    static @Nullable Refusal refusal(Pod pod, Node node, KubeletConfig config) {
        Fields spec = pod.specFields();
        for (Fields sysctl : spec.object("securityContext").objects("sysctls")) {
            String name = sysctl.string("name", "").replace('/', '.');
            String problem = problem(name, spec, config);
            if (problem != null) {
                return new Refusal("SysctlForbidden", "forbidden sysctl: \"" + name + "\" " + problem);
            }
        }
        if (differs(pod.labels().get(OS_LABEL), node)) {
            return new Refusal(
                    "PodOSSelectorNodeLabelDoesNotMatch",
                    "Failed to admit pod as the `kubernetes.io/os` label doesn't match node label");
        }
        return differs(spec.object("os").string("name"), node)
                ? new Refusal("PodOSNotSupported", "Failed to admit pod as the OS field doesn't match node OS")
                : null;
    }

    private static boolean differs(@Nullable String system, Node node) {
        return system != null
                && !system.equals(Objects.requireNonNullElse(node.labels().get(OS_LABEL), "linux"));
    }

    private static @Nullable String problem(String sysctl, Fields spec, KubeletConfig config) {
        if (!Sysctls.SAFE.containsKey(sysctl) && !config.allowsSysctl(sysctl)) {
            return "not allowlisted";
        } else if (sysctl.startsWith("net.") && spec.bool("hostNetwork", false)) {
            return "not allowed with host net enabled";
        }
        return spec.bool("hostIPC", false) && IPC_SYSCTLS.stream().anyMatch(sysctl::startsWith)
                ? "not allowed with host ipc enabled"
                : null;
    }
}
