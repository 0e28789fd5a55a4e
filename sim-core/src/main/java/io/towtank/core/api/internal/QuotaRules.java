package io.towtank.core.api.internal;

import static io.towtank.core.api.internal.Rules.forEach;
import static io.towtank.core.api.internal.Rules.inside;
import static io.towtank.core.api.internal.Rules.invalid;
import static io.towtank.core.api.internal.Rules.oneOf;
import static io.towtank.core.api.internal.Rules.requiredOneOf;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Resources;
import java.util.List;
import java.util.Map;

/** Validates the specs of ResourceQuotas and LimitRanges, after their defaults. */
final class QuotaRules {
    private static final List<String> STANDARD = List.of(
            "configmaps",
            "cpu",
            "ephemeral-storage",
            "limits.cpu",
            "limits.ephemeral-storage",
            "limits.memory",
            "memory",
            "persistentvolumeclaims",
            "pods",
            "replicationcontrollers",
            "requests.cpu",
            "requests.ephemeral-storage",
            "requests.memory",
            "requests.storage",
            "resourcequotas",
            "secrets",
            "services",
            "services.loadbalancers",
            "services.nodeports");

    /** Each of a range's values is at most those after it. */
    private static final List<String> ASCENDING = List.of("min", "defaultRequest", "default", "max");

    private QuotaRules() {}

    static void quota(Fields spec) {
        String[] scopes = {
            "BestEffort",
            "CrossNamespacePodAffinity",
            "NotBestEffort",
            "NotTerminating",
            "PriorityClass",
            "Terminating",
            "VolumeAttributesClass"
        };
        inside(spec, "hard", hard -> {
            ContainerRules.notNegative(hard);
            Resources.quantities(hard).keySet().forEach(name -> ContainerRules.resourceName(name, STANDARD));
        });
        spec.strings("scopes").forEach(scope -> oneOf(Fields.of("scopes", scope), "scopes", scopes));
        inside(
                spec,
                "scopeSelector",
                selector -> forEach(selector, "matchExpressions", term -> {
                    requiredOneOf(term, "scopeName", scopes);
                    requiredOneOf(term, "operator", "In", "NotIn", "Exists", "DoesNotExist");
                }));
    }

    static void limitRange(Fields spec) {
        forEach(spec, "limits", item -> {
            requiredOneOf(item, "type", "Container", "Pod", "PersistentVolumeClaim");
            for (int low = 0; low < ASCENDING.size(); low++) {
                for (int high = ASCENDING.size() - 1; high > low; high--) {
                    atMost(item, ASCENDING.get(low), ASCENDING.get(high));
                }
            }
        });
    }

    private static void atMost(Fields item, String low, String high) {
        Map<String, Quantity> bounds = Resources.quantities(item.object(high));
        Resources.quantities(item.object(low)).forEach((name, value) -> {
            Quantity bound = bounds.get(name);
            if (bound != null && value.compareTo(bound) > 0) {
                throw invalid(
                        low + "[" + name + "]",
                        value.toString(),
                        low + " value " + value + " is greater than " + high + " value " + bound);
            }
        });
    }
}
