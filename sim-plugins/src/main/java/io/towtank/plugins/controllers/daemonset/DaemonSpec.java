package io.towtank.plugins.controllers.daemonset;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.shared.IntOrPercent;
import io.towtank.plugins.controllers.workload.Readiness;
import io.towtank.plugins.controllers.workload.Revision;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one generation of a DaemonSet asks for: which nodes, which pod, and how it is updated. */
final class DaemonSpec {
    private static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";

    /** Whether a node should run the DaemonSet's pod. */
    enum Fit {
        /** It should have a pod. */
        RUN,
        /** It gets no pod, but may keep one: a NoSchedule taint is all that stands in the way. */
        KEEP,
        NONE
    }

    final long generation;
    final Revision revision;
    final long minReady;
    final boolean rolling;
    final IntOrPercent maxSurge;
    final IntOrPercent maxUnavailable;
    private final Pod model;

    DaemonSpec(Unstructured set, Revision revision) {
        Fields strategy = set.spec().object("updateStrategy");
        this.generation = set.meta().generation();
        this.revision = revision;
        this.minReady = Readiness.minReady(set);
        this.rolling = !"OnDelete".equals(strategy.get("type"));
        this.maxSurge = IntOrPercent.of(strategy.object("rollingUpdate"), "maxSurge", 0);
        this.maxUnavailable = IntOrPercent.of(strategy.object("rollingUpdate"), "maxUnavailable", 1);
        Pod pod = revision.podOf(set);
        this.model = pod.withSpec(withDaemonTolerations(pod.specFields()));
    }

    boolean surges() {
        return rolling && maxSurge.amount() > 0;
    }

    Fit fit(@Nullable Node node) {
        if (node == null
                || (model.isBound() && !model.nodeName().equals(node.name()))
                || !model.spec().nodeAffinity().matches(node)) {
            return Fit.NONE;
        }
        Fit fit = Fit.RUN;
        for (Taint taint : node.taints()) {
            if (taint.effect() != Taint.Effect.PREFER_NO_SCHEDULE
                    && !taint.isToleratedBy(model.spec().tolerations())) {
                if (taint.effect() == Taint.Effect.NO_EXECUTE) {
                    return Fit.NONE;
                }
                fit = Fit.KEEP;
            }
        }
        return fit;
    }

    /** The affinity of a pod that must run on that node. */
    static Fields pinTo(String node) {
        Fields byName = Fields.of("key", "metadata.name", "operator", "In", "values", List.of(node));
        Fields terms = Fields.of("nodeSelectorTerms", List.of(Fields.of("matchFields", List.of(byName))));
        return Fields.of("nodeAffinity", Fields.of(REQUIRED, terms));
    }

    /** Returns a pod with the affinity of {@link #pinTo}. It still goes through the scheduler. */
    Pod podWith(Fields pin) {
        Fields own = model.specFields().object("affinity");
        Fields affinity = own.isEmpty()
                ? pin
                : own.edit(
                        "nodeAffinity",
                        rules -> rules.with(REQUIRED, pin.object("nodeAffinity").get(REQUIRED)));
        return model.withSpec(model.specFields().with("affinity", affinity));
    }

    private static Fields withDaemonTolerations(Fields spec) {
        List<Fields> tolerations = new ArrayList<>(spec.objects("tolerations"));
        tolerate(tolerations, Taint.Effect.NO_EXECUTE, Taint.NOT_READY, Taint.UNREACHABLE);
        tolerate(
                tolerations,
                Taint.Effect.NO_SCHEDULE,
                Taint.DISK_PRESSURE,
                Taint.MEMORY_PRESSURE,
                Taint.PID_PRESSURE,
                Taint.UNSCHEDULABLE);
        if (spec.bool("hostNetwork", false)) {
            tolerate(tolerations, Taint.Effect.NO_SCHEDULE, Taint.NETWORK_UNAVAILABLE);
        }
        return spec.with("tolerations", tolerations);
    }

    /** A matching toleration of the template loses its {@code tolerationSeconds}. */
    private static void tolerate(List<Fields> tolerations, Taint.Effect effect, String... keys) {
        for (String key : keys) {
            Fields forEver = Fields.of("key", key, "operator", "Exists", "effect", effect.toString());
            tolerations.replaceAll(given -> given.without("tolerationSeconds").equals(forEver) ? forEver : given);
            if (!tolerations.contains(forEver)) {
                tolerations.add(forEver);
            }
        }
    }
}
