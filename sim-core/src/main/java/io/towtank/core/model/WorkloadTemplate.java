package io.towtank.core.model;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the pods of a built-in workload are made from. A pod that no built-in workload controls is its own template. */
public record WorkloadTemplate(ApiObject workload, Labels labels, Fields annotations, Fields spec) {
    public static final List<Kind<Unstructured>> KINDS = List.of(
            Kind.DEPLOYMENT,
            Kind.REPLICA_SET,
            Kind.STATEFUL_SET,
            Kind.DAEMON_SET,
            Kind.REPLICATION_CONTROLLER,
            Kind.JOB,
            Kind.CRON_JOB);

    /** Null for what is no workload, and for one that has its template from a built-in controller. */
    public static @Nullable WorkloadTemplate of(ApiObject object) {
        Owner controller = object.meta().controller();
        if (controller != null && isWorkload(controller)) {
            return null;
        }
        if (object instanceof Pod pod) {
            return new WorkloadTemplate(pod, pod.labels(), pod.meta().annotations(), pod.specFields());
        }
        if (!(object instanceof Unstructured workload) || !KINDS.contains(workload.kind())) {
            return null;
        }
        Fields template = podTemplate(workload);
        Fields metadata = template.object("metadata");
        return new WorkloadTemplate(
                workload,
                Labels.of(metadata.object("labels")),
                metadata.object("annotations"),
                template.object("spec"));
    }

    public static Fields podTemplate(Unstructured workload) {
        Fields spec = workload.spec();
        return (workload.kind().equals(Kind.CRON_JOB)
                        ? spec.object("jobTemplate").object("spec")
                        : spec)
                .object("template");
    }

    public static boolean isWorkload(Owner owner) {
        for (int i = 0; i < KINDS.size(); i++) {
            if (owner.is(KINDS.get(i))) {
                return true;
            }
        }
        return false;
    }

    public static List<Fields> containers(Fields spec) {
        return Stream.concat(spec.objects("initContainers").stream(), spec.objects("containers").stream())
                .toList();
    }
}
