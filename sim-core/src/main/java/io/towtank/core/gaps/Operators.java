package io.towtank.core.gaps;

import io.towtank.core.api.ApiServer;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.core.model.WorkloadTemplate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the custom resources whose operator would run pods, and is not there. */
final class Operators {
    static final Gap OPERATOR = new Gap(
            "operator",
            "A custom resource controls pods, has a `scale` subresource, or has replicas, instances, resource requests"
                    + " or a pod template in its spec; and it has no stand-in, and owns no workload that is simulated.");

    static final List<String> COUNTS = List.of(
            "replicas",
            "instances",
            "replicaCount",
            "minReplicas",
            "maxReplicas",
            "numberOfInstances",
            "members",
            "clusterSize",
            "size",
            "nodeCount",
            "servers",
            "cores");
    private static final List<String> TEMPLATES = List.of("containers", "container", "podTemplate", "nodeSets");
    /** These run pods even if their spec says nothing of them. */
    private static final List<String> RUNNERS = List.of("RabbitmqCluster", "PipelineRun", "TaskRun", "Workflow");

    private final ApiServer server;
    private final Kinds kinds;
    private final Reporter reporter;
    private final Predicate<Kind<?>> isActedOn;
    /** The custom resources that own a simulated workload, or for which a controller has made something. */
    private final Set<Key<?>> reconciled = new HashSet<>();

    Operators(ApiServer server, Kinds kinds, Reporter reporter, Predicate<Kind<?>> isActedOn) {
        this.kinds = kinds;
        this.isActedOn = isActedOn;
        this.server = server;
        this.reporter = reporter;
    }

    /** @param given whether the object was in the input, so that no controller of this run has made it */
    void noteOwners(ApiObject object, boolean given) {
        List<Owner> owners = object.meta().owners();
        for (int i = 0; i < owners.size(); i++) {
            Owner owner = owners.get(i);
            if (WorkloadTemplate.isWorkload(owner) || owner.is(Kind.NODE)) {
                continue;
            }
            Key<?> key = keyOf(owner, object);
            if (WorkloadTemplate.KINDS.contains(object.kind()) || !given) {
                markReconciled(key);
            } else if (object instanceof Pod pod
                    && owner.controller()
                    && !pod.isFinished()
                    && !isActedOn.test(key.kind())) {
                reporter.report(unlessReconciled(
                        key, "it controls pods, but its operator is not simulated, so none of them is ever replaced"));
            }
        }
    }

    private void markReconciled(Key<?> key) {
        ApiObject owner = reconciled.add(key) ? server.get(key) : null;
        if (owner != null) {
            owner.meta().owners().forEach(next -> markReconciled(keyOf(next, owner)));
        }
    }

    private Key<?> keyOf(Owner owner, ApiObject dependent) {
        return server.kind(owner.apiVersion(), owner.kind()).key(dependent.namespace(), owner.name());
    }

    void inResource(Unstructured object) {
        if (Kind.builtIn().contains(object.kind()) || runsNoPods(object)) {
            return;
        }
        String sign = signOfPods(object.body().get("spec"), "spec");
        if (sign == null && kinds.scale(object.kind()) != null) {
            sign = "a scale subresource";
        }
        if (sign != null || RUNNERS.contains(object.kind().name())) {
            String text = (sign == null ? "" : "it has " + sign + ", but ")
                    + "its operator is not simulated, so it runs no pod";
            List<Key<?>> named = new ArrayList<>();
            addNamedWorkloads(object.body().get("spec"), object.namespace(), named);
            Diagnostic gap = unlessReconciled(object.key(), text).affecting(named);
            // Containers beside a selector are added to the pods of others.
            boolean injects =
                    object.body().get("spec") instanceof Fields spec && spec.has("containers") && spec.has("selector");
            reporter.report(injects ? gap.affectingAll() : gap);
        }
    }

    /** An operator may scale or replace a workload that its resource refers to. */
    private static void addNamedWorkloads(@Nullable Object value, String namespace, List<Key<?>> into) {
        if (value instanceof Fields fields) {
            for (Kind<?> kind : WorkloadTemplate.KINDS) {
                if (kind.name().equals(fields.get("kind")) && fields.get("name") instanceof String name) {
                    into.add(kind.key(namespace, name));
                }
            }
            fields.forEach((key, inner) -> addNamedWorkloads(inner, namespace, into));
        }
    }

    private Diagnostic unlessReconciled(Key<?> resource, String text) {
        return OPERATOR.about(resource, text + StandInLine.advice(resource.kind(), server.get(resource)))
                .unless(() -> reconciled.contains(resource));
    }

    /** An issuer's template is for a solver, a topic's replicas are copies of data, a finished run is over, and a
     * record mirrors its owner. */
    private static boolean runsNoPods(Unstructured object) {
        Owner controller = object.meta().controller();
        return object.kind().group().endsWith("cert-manager.io")
                || object.kind().name().endsWith("Topic")
                || (object.body().get("status") instanceof Fields status
                        && (status.has("completionTime") || status.has("finishedAt")))
                || (controller != null && (WorkloadTemplate.isWorkload(controller) || controller.is(Kind.POD)));
    }

    /** The path of the first field that speaks of pods. A custom resource may have any shape. */
    private static @Nullable String signOfPods(@Nullable Object value, String path) {
        String sign = null;
        if (value instanceof Fields fields) {
            for (int i = 0; sign == null && i < fields.size(); i++) {
                String inner = path + "." + fields.keyAt(i);
                sign = speaksOfPods(fields.keyAt(i), fields.valueAt(i)) ? inner : signOfPods(fields.valueAt(i), inner);
            }
        } else if (value instanceof List<?> list) {
            for (int i = 0; sign == null && i < list.size(); i++) {
                sign = signOfPods(list.get(i), path + "[" + i + "]");
            }
        }
        return sign;
    }

    static boolean speaksOfPods(String key, Object value) {
        if (COUNTS.contains(key)) {
            return value instanceof Number
                    || (value instanceof String text && text.matches("\\d{1,4}"))
                    || (key.equals("instances") && isListOfObjects(value));
        }
        if (TEMPLATES.contains(key)) {
            return value instanceof Fields || isListOfObjects(value);
        }
        return (key.equals("requests") || key.equals("limits"))
                && value instanceof Fields amounts
                && amounts.keys().stream()
                        .anyMatch(name -> name.equals("cpu") || name.equals("memory") || name.contains("/"));
    }

    private static boolean isListOfObjects(Object value) {
        return value instanceof List<?> list && !list.isEmpty() && list.get(0) instanceof Fields;
    }
}
