package io.towtank.core.gaps;

import io.towtank.core.api.ApiServer;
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
                    + " or a pod template in its spec; and it owns no workload that is simulated.");

    private static final List<String> COUNTS =
            List.of("replicas", "instances", "replicaCount", "minReplicas", "maxReplicas");
    private static final List<String> TEMPLATES = List.of("containers", "podTemplate", "nodeSets");

    private final ApiServer server;
    private final Reporter reporter;
    private final Predicate<Kind<?>> isActedOn;
    /** The custom resources that own a simulated workload, or for which a controller has made something. */
    private final Set<Key<?>> served = new HashSet<>();

    Operators(ApiServer server, Reporter reporter, Predicate<Kind<?>> isActedOn) {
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
                markServed(key);
            } else if (object instanceof Pod pod
                    && owner.controller()
                    && !pod.isFinished()
                    && !isActedOn.test(key.kind())) {
                report(key, "it controls pods, but its operator is not simulated, so none of them is ever replaced");
            }
        }
    }

    private void markServed(Key<?> key) {
        ApiObject owner = served.add(key) ? server.get(key) : null;
        if (owner != null) {
            owner.meta().owners().forEach(next -> markServed(keyOf(next, owner)));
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
        if (sign == null && isScalable(object.kind())) {
            sign = "a scale subresource";
        }
        if (sign != null) {
            report(object.key(), "it has " + sign + ", but its operator is not simulated, so it runs no pod");
        }
    }

    private void report(Key<?> resource, String text) {
        reporter.report(OPERATOR.about(resource, text).unless(() -> served.contains(resource)));
    }

    /** An issuer's template is for a solver, a topic's replicas are copies of data, and a record mirrors its owner. */
    private static boolean runsNoPods(Unstructured object) {
        Owner controller = object.meta().controller();
        return object.kind().group().endsWith("cert-manager.io")
                || object.kind().name().endsWith("Topic")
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

    private static boolean speaksOfPods(String key, Object value) {
        if (COUNTS.contains(key)) {
            return value instanceof Number
                    || (value instanceof String text && text.matches("\\d+"))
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

    private boolean isScalable(Kind<?> kind) {
        Unstructured definition = server.get(Kind.CUSTOM_RESOURCE_DEFINITION.key(kind.toString()));
        return definition != null
                && definition.spec().objects("versions").stream()
                        .anyMatch(version -> version.object("subresources").has("scale"));
    }
}
