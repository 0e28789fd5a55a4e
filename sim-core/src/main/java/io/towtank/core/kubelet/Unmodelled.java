package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.api.ApiServer;
import io.towtank.core.internal.model.Durations;
import io.towtank.core.internal.model.StorageClasses;
import io.towtank.core.model.Container;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Unstructured;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Warns of what a real kubelet or kernel would do and this one does not, at the moment at which that could show. */
final class Unmodelled {
    private static final List<String> SAFE_SYSCTLS = List.of(
            "kernel.shm_rmid_forced",
            "net.ipv4.ip_local_port_range",
            "net.ipv4.ip_local_reserved_ports",
            "net.ipv4.ip_unprivileged_port_start",
            "net.ipv4.ping_group_range",
            "net.ipv4.tcp_fin_timeout",
            "net.ipv4.tcp_keepalive_intvl",
            "net.ipv4.tcp_keepalive_probes",
            "net.ipv4.tcp_keepalive_time",
            "net.ipv4.tcp_rmem",
            "net.ipv4.tcp_syncookies",
            "net.ipv4.tcp_wmem");

    private static final List<String> API_REFERENCES = List.of(
            "configMap",
            "configMapKeyRef",
            "configMapRef",
            "ephemeral",
            "imagePullSecrets",
            "persistentVolumeClaim",
            "secret",
            "secretKeyRef",
            "secretRef",
            "serviceAccountName",
            "serviceAccountToken");

    private Unmodelled() {}

    /** A static pod's manifest has been read. */
    static void inStaticPod(Pod pod, Consumer<String> warnings) {
        if (refersToApi(pod.specFields().without("nodeSelector"))) {
            warnings.accept("the static pod " + pod.name() + " runs here, but a real kubelet refuses one that refers to"
                    + " a ConfigMap, a Secret, a claim or a service account");
        }
    }

    private static boolean refersToApi(@Nullable Object value) {
        if (value instanceof Fields fields) {
            return fields.keys().stream()
                    .anyMatch(key ->
                            API_REFERENCES.contains(key) ? !isEmpty(fields.get(key)) : refersToApi(fields.get(key)));
        }
        return value instanceof List<?> list && list.stream().anyMatch(Unmodelled::refersToApi);
    }

    /** Rendered charts are full of {@code imagePullSecrets: []}, which refers to nothing. */
    private static boolean isEmpty(@Nullable Object value) {
        return "".equals(value) || List.of().equals(value);
    }

    /** A pod is about to start its containers. Unless it named its node itself, the scheduler has seen to its claims. */
    static void inVolumes(Pod pod, ApiServer server, ActorContext context) {
        if (pod.spec().volumes().isEmpty()) {
            return;
        }
        for (String name : pod.claimNames()) {
            Unstructured claim = server.get(Kind.PERSISTENT_VOLUME_CLAIM.key(pod.namespace(), name));
            if (claim == null || waitsForScheduler(claim, server)) {
                context.warn(
                        "mounting is not modelled: a pod starts although its claim is missing, or waits for the scheduler, where"
                                + " a real kubelet would leave it in ContainerCreating");
            }
        }
    }

    /** Any other claim that is unbound is bound within seconds, or earns the volume controller's warning. */
    private static boolean waitsForScheduler(Unstructured claim, ApiServer server) {
        Unstructured storageClass =
                server.get(Kind.STORAGE_CLASS.key(claim.spec().string("storageClassName", "")));
        return claim.spec().string("volumeName", "").isEmpty() && StorageClasses.waitsForConsumer(storageClass);
    }

    /** A pod has been admitted. */
    static void inAdmission(PodSpec spec, KubeletConfig config, ActorContext context) {
        List<Fields> sysctls = spec.fields().object("securityContext").objects("sysctls");
        for (int i = 0; i < sysctls.size(); i++) {
            String name = sysctls.get(i).string("name", "").replace('/', '.');
            if (!SAFE_SYSCTLS.contains(name) && !config.allowsSysctl(name)) {
                context.warn("sysctls are not checked: a real kubelet rejects a pod that sets " + name
                        + " as SysctlForbidden, unless its allowedUnsafeSysctls has it");
            }
        }
    }

    /** A pod has been given its plans, one for each container. */
    static void inPlans(Pod pod, List<ContainerPlan> plans, ActorContext context) {
        boolean ends = true;
        for (int i = pod.spec().initContainers().size(); i < plans.size(); i++) {
            ContainerPlan plan = plans.get(i);
            ends &= plan.runFor() != null;
            if (plan.runFor() == null && plan.exitCode() != 0) {
                context.warn("an exit code has no effect without towtank/run-for: the container with the image "
                        + pod.spec().allContainers().get(i).image() + " runs until it is stopped");
            }
        }
        if (!ends && pod.isControlledBy(Kind.JOB)) {
            context.warn("a Job's pod with the image "
                    + pod.spec().containers().get(0).image()
                    + " has a container without towtank/run-for, so it never ends");
        }
    }

    /** A pod is told to use another amount of that resource than it requests. */
    static void inUsage(PodSpec spec, String resource, Consumer<String> warnings) {
        if (spec.fields().object("resources").object("limits").has(resource)) {
            warnings.accept("pod-level limits are not enforced: only a container's own "
                    + (resource.equals(Resources.CPU) ? "CPU limit throttles it" : "memory limit gets it OOM-killed"));
        }
    }

    /** A hook of a container runs, whose time that annotation could stand for but does not. */
    static void inHook(Container container, String hook, String annotation, ActorContext context) {
        context.warn("the " + hook + " hook of the container " + container.name()
                + " takes no time, as only a plain sleep is understood; count it into towtank/" + annotation);
    }

    /** A container is going to run for that long without being Ready. A startup probe counts only at its start. */
    static void inUnreadiness(Container container, Probes probes, long span, boolean atStart, ActorContext context) {
        boolean startup = atStart && probes.hasStartup();
        long limit = startup ? probes.startupLimit() : probes.livenessLimit();
        if (span > limit) {
            context.warn("probes that fail are not modelled: the container " + container.name() + " with the image "
                    + container.image() + " is not Ready after " + Durations.format(limit)
                    + ", when a real kubelet would kill it if its " + (startup ? "startupProbe" : "livenessProbe")
                    + " failed too");
        }
    }

    /** A kubelet is back from a silence, with those pods, which together request that much. */
    static void inReturn(Collection<PodWorker> admitted, Resources requested, Node node, ActorContext context) {
        boolean misfit = !Admission.shortages(requested, Resources.NONE, node).isEmpty();
        for (PodWorker worker : admitted) {
            misfit |= !worker.pod().spec().nodeAffinity().matches(node);
        }
        if (misfit) {
            context.warn("a kubelet that returns keeps its pods: a real one that was restarted admits them anew, and"
                    + " rejects those that no longer match their node's labels or fit its allocatable");
        }
    }

    /** The machine has been restarted under a pod, whose containers will start again unless its policy forbids it. */
    static void inRestart(PodSpec spec, ContainerRun[] containers, ActorContext context) {
        for (ContainerRun container : containers) {
            if (container.spec.role() == Container.Role.INIT
                    && container.hasSucceeded()
                    && spec.restartPolicy() != PodSpec.RestartPolicy.NEVER) {
                context.warn("init containers do not run again when a hung node has been restarted, so its pods are"
                        + " Ready sooner than real ones");
            }
        }
    }

    /** A pressure condition has been set from outside on a node with those pods. */
    static void inPressure(String condition, List<PodWorker> workers, ActorContext context) {
        if (workers.stream().anyMatch(worker -> !worker.isCritical())) {
            context.warn(condition + " that is set from outside evicts nothing: the kubelet refuses new pods, but a"
                    + " real one would also evict running pods until the shortage ends");
        }
    }

    /** The eviction manager has looked at a node whose pods use that much, and found those thresholds met. */
    static void inMemory(MemoryThresholds thresholds, long usage, int met, KubeletConfig config, ActorContext context) {
        if (thresholds.isOverrun(usage)) {
            context.warn("pods use more memory than their node has; the kernel's OOM killer is not modelled, so they"
                    + " run on until the kubelet evicts one");
        }
        if (met != 0 && config.isNotifiedOfMemory) {
            context.warn("kernelMemcgNotification is not modelled: the kubelet sees a shortage of memory up to 10s"
                    + " later than a real one");
        }
    }

    /** Somebody reads the usage of a container that no kubelet runs. */
    static void inAssumption(ContainerPlan plan, Consumer<String> warnings) {
        if (plan.cpuLoad() != null || plan.memoryLoad() != null) {
            warnings.accept("totalCpu and totalMemory count as 0 without the component kubelet, which shares them out");
        }
    }

    /** Somebody reads the CPU of a node, or of a pod that is above its request there. Tells whether it warned. */
    static boolean inCpu(long usage, Node node, Consumer<String> warnings) {
        long capacity = Math.max(node.capacity().cpu(), node.allocatable().cpu());
        boolean overrun = capacity > 0 && usage > capacity;
        if (overrun) {
            warnings.accept("pods use more CPU than their node has; contention is not modelled, so metrics and"
                    + " autoscalers see more than real pods could get");
        }
        return overrun;
    }
}
