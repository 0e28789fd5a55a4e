package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.api.ApiServer;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.model.Container;
import io.towtank.core.model.FieldTrees;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.StorageClasses;
import io.towtank.core.model.Unstructured;
import java.util.Collection;
import java.util.List;

/** Reports what a real kubelet or kernel would do and this one does not, at the moment at which that could show. */
final class KubeletGaps {
    private static final Gap STATIC_POD = new Gap(
            "static-pod-reference", "A static pod refers to a ConfigMap, a Secret, a claim or a ServiceAccount.");
    private static final Gap MOUNT = Gap.hindrance(
            "volume-mount", "A pod that names its node starts while its claim is missing, or waits for the scheduler.");
    private static final Gap READINESS_GATE =
            new Gap("readiness-gate", "A pod waits for a readiness gate whose condition nobody sets.");
    private static final Gap PRESSURE = Gap.hindrance(
            "node-pressure", "A step sets a pressure condition on a node whose pods a real kubelet would evict.");
    private static final Gap FILES = Gap.hindrance(
            "emptydir-files",
            "A container whose `disk` is in an emptyDir ends while its pod goes on, or restarts with a `disk` that grows.");

    private static final Gap LOAD = new Gap(
            "load-without-kubelet", "A `totalCpu` or `totalMemory` is read while the component `kubelet` is off.");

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

    private KubeletGaps() {}

    /** A static pod's manifest has been read. */
    static void inStaticPod(Pod pod, Reporter reporter) {
        if (FieldTrees.hasAny(pod.specFields().without("nodeSelector"), API_REFERENCES)) {
            reporter.report(STATIC_POD
                    .about(
                            pod.key(),
                            "this static pod runs here, but a real kubelet refuses one that refers to"
                                    + " a ConfigMap, a Secret, a claim or a service account")
                    .affectingAll());
        }
    }

    /** A pod is about to start its containers. Unless it named its node itself, the scheduler has seen to its claims. */
    static void inVolumes(Pod pod, ApiServer server, ActorContext context) {
        if (pod.spec().volumes().isEmpty()) {
            return;
        }
        for (String name : pod.claimNames()) {
            Unstructured claim = server.get(Kind.PERSISTENT_VOLUME_CLAIM.key(pod.namespace(), name));
            if (claim == null || waitsForScheduler(claim, server)) {
                context.report(MOUNT.about(
                        pod.key(),
                        "mounting is not modelled: a pod starts although its claim is missing, or waits for the scheduler, where"
                                + " a real kubelet would leave it in ContainerCreating"));
            }
        }
    }

    /** Any other claim that is unbound is bound within seconds, or earns the volume controller's warning. */
    private static boolean waitsForScheduler(Unstructured claim, ApiServer server) {
        Unstructured storageClass = server.get(Kind.STORAGE_CLASS.key(StorageClasses.nameOf(claim)));
        return claim.spec().string("volumeName", "").isEmpty() && StorageClasses.waitsForConsumer(storageClass);
    }

    /** A pod's containers are ready, and its gates are not. */
    static void inReadinessGates(Pod pod, ApiServer server, ActorContext context) {
        for (Fields gate : pod.specFields().objects("readinessGates")) {
            String type = gate.string("conditionType", "");
            if (pod.status().conditions().get(type) == null) {
                context.report(READINESS_GATE
                        .about(
                                pod.key(),
                                "its pods are not Ready, as nothing in the simulation sets their readiness gate "
                                        + type)
                        .unless(() -> {
                            Pod now = server.get(pod.key());
                            return now != null && now.status().conditions().get(type) != null;
                        }));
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
                context.mistake(
                        "endless-container",
                        "an exit code has no effect without towtank/run-for: the container with the image "
                                + pod.spec().allContainers().get(i).image() + " runs until it is stopped");
            }
        }
        if (!ends && pod.isControlledBy(Kind.JOB)) {
            context.mistake(
                    "endless-container",
                    "a Job's pod with the image "
                            + pod.spec().containers().get(0).image()
                            + " has a container without towtank/run-for, so it never ends");
        }
    }

    /** A container runs a hook of unknown duration, and the annotation that could account for it is not set. */
    static void inHook(Container container, String hook, String annotation, ActorContext context) {
        context.finding(
                "instant-hook",
                "the " + hook + " hook of the container " + container.name()
                        + " takes no time, as only a plain sleep is understood; count it into towtank/" + annotation);
    }

    /** A container that writes to an emptyDir has exited. One that restarts with all its files loses none. */
    static void inExit(ContainerRun container) {
        PodWorker worker = container.worker;
        UsageCurve files = container.plan.emptyDirFiles();
        if (worker.isActive()
                && !Containers.areOver(worker.containers)
                && (container.isDone() || files.peak() > files.at(0))) {
            container
                    .context()
                    .report(FILES.about(
                            worker.pod().key(),
                            "the files that the container " + container.spec.name()
                                    + " wrote to an emptyDir are forgotten when it"
                                    + " exits, but on a real node they stay, and count as the pod's memory or disk"));
        }
    }

    /** A pressure condition has been set from outside on a node with those pods. */
    static void inPressure(String condition, Kubelet kubelet, ActorContext context) {
        if (kubelet.workers().stream().anyMatch(worker -> !worker.isCritical())) {
            context.report(PRESSURE.about(
                            kubelet.node().key(),
                            condition + " that is set from outside evicts nothing: the kubelet refuses new pods, but a"
                                    + " real one would also evict running pods until the shortage ends; declare what pods use instead")
                    .affecting(podsOf(kubelet.workers())));
        }
    }

    private static List<Key<Pod>> podsOf(Collection<PodWorker> workers) {
        return workers.stream().map(worker -> worker.pod().key()).toList();
    }

    /** Somebody reads the usage of a container that no kubelet runs. */
    static void inAssumption(Pod pod, ContainerPlan plan, Reporter reporter) {
        if (plan.cpuLoad() != null || plan.memoryLoad() != null) {
            reporter.report(LOAD.about(
                    pod.key(),
                    "totalCpu and totalMemory count as 0 without the component kubelet, which shares them out"));
        }
    }
}
