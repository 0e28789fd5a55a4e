package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Validation.duplicate;
import static io.towtank.core.api.rules.Validation.forEach;
import static io.towtank.core.api.rules.Validation.forbidden;
import static io.towtank.core.api.rules.Validation.inside;
import static io.towtank.core.api.rules.Validation.invalid;
import static io.towtank.core.api.rules.Validation.oneOf;
import static io.towtank.core.api.rules.Validation.required;
import static io.towtank.core.api.rules.Validation.under;
import static io.towtank.core.model.NodeAffinity.PREFERRED;
import static io.towtank.core.model.NodeAffinity.REQUIRED;

import io.towtank.core.api.rules.NameRules;
import io.towtank.core.api.rules.Validation;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Resources;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Validates the spec of a pod or a template, after its defaults. */
public final class PodValidation {
    /** The fields that a StatefulSet overwrites in its template. */
    public static final List<String> HOST_NAMES = List.of("hostname", "subdomain");

    private record Good() {}

    private record GoodAffinity(Fields fields) {
        static GoodAffinity of(Fields given) {
            Fields affinity = ZeroValues.dropped(given);
            under("affinity", () -> affinity(affinity));
            return new GoodAffinity(affinity);
        }
    }

    private PodValidation() {}

    public static void check(Fields given) {
        Validation.once(given, Good.class, new Good(), spec -> {
            if (spec.list("containers").isEmpty()) {
                throw required("containers", "");
            }
            containers(spec);
            HOST_NAMES.forEach(key -> optionalLabel(spec, key));
            oneOf(spec, "restartPolicy", "Always", "OnFailure", "Never");
            oneOf(spec, "dnsPolicy", "ClusterFirstWithHostNet", "ClusterFirst", "Default", "None");
            oneOf(spec, "preemptionPolicy", "PreemptLowerPriority", "Never");
            Validation.between(spec, "activeDeadlineSeconds", 1, Integer.MAX_VALUE);
            inside(spec, "nodeSelector", NameRules::labels);
            inside(spec, "affinity", PodValidation::affinity);
            inside(spec, "overhead", ContainerValidation::notNegative);
            inside(spec, "resources", resources -> podLevel(resources, spec));
            forEach(spec, "tolerations", PodValidation::toleration);
            forEach(spec, "schedulingGates", gate -> NameRules.qualified("name", gate.string("name", "")));
            Set<String> claims = new HashSet<>();
            forEach(spec, "resourceClaims", claim -> resourceClaim(claim, claims));
            Set<String> constraints = new HashSet<>();
            forEach(spec, "topologySpreadConstraints", constraint -> spread(constraint, constraints));
            PodSpec.of(spec);
        });
    }

    /** Adds an affinity, which it checks, to a spec that has none and has passed {@link #check}. */
    public static Fields withAffinity(Fields checked, Fields given) {
        Fields affinity = given.decoded(GoodAffinity.class, GoodAffinity::of).fields();
        return markedGood(PodSpec.of(checked).withAffinity(affinity).fields());
    }

    static void optionalLabel(Fields fields, String key) {
        String name = fields.string(key, "");
        if (!name.isEmpty()) {
            NameRules.label(key, name);
        }
    }

    /** Adds a host name, which it checks, and the pod's own claims to a spec that has passed {@link #check}. */
    public static Fields withIdentity(Fields checked, String hostname, List<Fields> volumes) {
        NameRules.label("hostname", hostname);
        return markedGood(PodSpec.of(checked).withIdentity(hostname, volumes).fields());
    }

    private static Fields markedGood(Fields spec) {
        Validation.once(spec, Good.class, new Good(), same -> {});
        return spec;
    }

    private static void resourceClaim(Fields claim, Set<String> names) {
        NameRules.label("name", unique(claim, names));
        if ((claim.string("resourceClaimName") == null) == (claim.string("resourceClaimTemplateName") == null)) {
            throw required(
                    "resourceClaimName", "must specify one of: `resourceClaimName`, `resourceClaimTemplateName`");
        }
    }

    private static void containers(Fields spec) {
        Set<String> volumes = new HashSet<>();
        forEach(spec, "volumes", volume -> {
            NameRules.label("name", unique(volume, volumes));
            inside(volume, "persistentVolumeClaim", claim -> Validation.text(claim, "claimName"));
        });
        Set<String> names = new HashSet<>();
        Set<String> hostPorts = new HashSet<>();
        for (String list : List.of("containers", "initContainers")) {
            forEach(spec, list, container -> {
                ContainerValidation.check(container);
                ContainerValidation.resizePolicy(container, spec.string("restartPolicy", ""));
                unique(container, names);
                forEach(container, "volumeMounts", mount -> {
                    if (!volumes.contains(Validation.text(mount, "name"))) {
                        throw new BadInputException("Not found: \"" + mount.get("name") + "\"").under("name");
                    }
                });
                if (list.equals("containers")) {
                    forEach(container, "ports", port -> hostPort(port, spec.bool("hostNetwork", false), hostPorts));
                } else if (!container.string("restartPolicy", "").equals("Always")) {
                    for (String field : ContainerValidation.SIDECAR_FIELDS) {
                        if (container.has(field)) {
                            throw forbidden(field, "may not be set for init containers without restartPolicy=Always");
                        }
                    }
                }
                ContainerValidation.hooks(container, spec.number("terminationGracePeriodSeconds", Long.MAX_VALUE));
            });
        }
    }

    private static String unique(Fields named, Set<String> taken) {
        String name = Validation.text(named, "name");
        if (!taken.add(name)) {
            throw duplicate("name", name);
        }
        return name;
    }

    private static void hostPort(Fields port, boolean hostNetwork, Set<String> taken) {
        long number = port.number("hostPort", 0);
        if (number == 0) {
            return;
        }
        if (hostNetwork && number != port.number("containerPort", 0)) {
            throw invalid("hostPort", number, "must match `containerPort` when `hostNetwork` is true");
        }
        String address = port.get("protocol") + "/" + port.string("hostIP", "") + "/" + number;
        if (!taken.add(address)) {
            throw duplicate("hostPort", address);
        }
    }

    private static void podLevel(Fields resources, Fields spec) {
        ContainerValidation.resources(resources);
        Map<String, Quantity> total = PodSpec.of(spec).containersTotal("requests");
        Resources.quantities(resources.object("requests")).forEach((name, request) -> {
            if (!name.equals(Resources.CPU) && !name.equals(Resources.MEMORY) && !name.startsWith("hugepages-")) {
                throw invalid("requests[" + name + "]", name, "supported values: \"cpu\", \"hugepages-\", \"memory\"");
            }
            if (request.compareTo(total.getOrDefault(name, Quantity.ZERO)) < 0) {
                throw invalid(
                        "requests[" + name + "]",
                        request.toString(),
                        "must be greater than or equal to aggregate container requests of " + total.get(name));
            }
        });
    }

    private static void toleration(Fields toleration) {
        boolean exists = oneOf(toleration, "operator", "Equal", "Exists").equals("Exists");
        String effect = oneOf(toleration, "effect", "NoSchedule", "PreferNoSchedule", "NoExecute");
        if (toleration.string("key", "").isEmpty() && !exists) {
            throw invalid(
                    "operator",
                    toleration.string("operator", ""),
                    "operator must be Exists when `key` is empty, which means \"match all values and all keys\"");
        }
        if (exists && !toleration.string("value", "").isEmpty()) {
            throw invalid("operator", toleration.get("value"), "value must be empty when `operator` is 'Exists'");
        }
        if (toleration.has("tolerationSeconds") && !effect.equals("NoExecute")) {
            throw invalid("effect", effect, "effect must be 'NoExecute' when `tolerationSeconds` is set");
        }
    }

    private static void affinity(Fields affinity) {
        inside(affinity, "nodeAffinity", nodes -> {
            inside(nodes, REQUIRED, NameRules::nodeSelector);
            forEach(nodes, PREFERRED, term -> inside(weighted(term), "preference", NameRules::nodeTerm));
        });
        for (String side : List.of("podAffinity", "podAntiAffinity")) {
            inside(affinity, side, pods -> {
                forEach(pods, REQUIRED, PodValidation::podTerm);
                forEach(pods, PREFERRED, term -> {
                    Fields inner = weighted(term).object("podAffinityTerm");
                    under("podAffinityTerm", () -> podTerm(inner));
                });
            });
        }
    }

    private static Fields weighted(Fields term) {
        long weight = term.number("weight", 0);
        if (weight < 1 || weight > 100) {
            throw invalid("weight", weight, "must be in the range 1-100");
        }
        return term;
    }

    private static void podTerm(Fields term) {
        if (term.string("topologyKey", "").isEmpty()) {
            throw required("topologyKey", "can not be empty");
        }
        inside(term, "labelSelector", NameRules::selector);
        inside(term, "namespaceSelector", NameRules::selector);
        for (String keys : List.of("matchLabelKeys", "mismatchLabelKeys")) {
            if (!term.list(keys).isEmpty() && !term.has("labelSelector")) {
                throw forbidden(keys, "must not be specified when labelSelector is not set");
            }
        }
    }

    private static void spread(Fields constraint, Set<String> taken) {
        podTerm(constraint);
        for (String count : List.of("maxSkew", "minDomains")) {
            long value = constraint.number(count, count.equals("maxSkew") ? 0 : 1);
            if (value < 1) {
                throw invalid(count, value, "must be greater than zero");
            }
        }
        String action = Validation.requiredOneOf(constraint, "whenUnsatisfiable", "DoNotSchedule", "ScheduleAnyway");
        if (constraint.has("minDomains") && !action.equals("DoNotSchedule")) {
            throw invalid(
                    "minDomains",
                    constraint.get("minDomains"),
                    "can only use minDomains if whenUnsatisfiable=DoNotSchedule, not " + action);
        }
        for (String criterion : constraint.strings("fallbackCriteria")) {
            Fields one = Fields.of("fallbackCriteria", criterion);
            oneOf(one, "fallbackCriteria", "NodeProvisioningFailed", "PreemptionFailed", "ScaleUpFailed");
            if (!action.equals("DoNotSchedule")) {
                throw forbidden("fallbackCriteria", "may be set only if whenUnsatisfiable=DoNotSchedule");
            }
        }
        oneOf(constraint, "nodeAffinityPolicy", "Honor", "Ignore");
        oneOf(constraint, "nodeTaintsPolicy", "Honor", "Ignore");
        String pair = "{" + constraint.get("topologyKey") + ", " + action + "}";
        if (!taken.add(pair)) {
            throw duplicate("{topologyKey, whenUnsatisfiable}", pair);
        }
    }

    /** What an update may do to a pod's spec. */
    static void checkChange(Fields before, Fields after) {
        if (!before.list("schedulingGates").containsAll(after.list("schedulingGates"))) {
            throw forbidden("schedulingGates", "only deletion is allowed, but found new scheduling gate");
        }
        if (!withoutSeconds(after).containsAll(withoutSeconds(before))) {
            throw forbidden("tolerations", "existing toleration can not be modified except its tolerationSeconds");
        }
        if (after.number("activeDeadlineSeconds", Long.MAX_VALUE)
                > before.number("activeDeadlineSeconds", Long.MAX_VALUE)) {
            throw invalid(
                    "activeDeadlineSeconds",
                    after.get("activeDeadlineSeconds"),
                    "must be less than or equal to previous value");
        }
        boolean gated = !before.list("schedulingGates").isEmpty();
        Fields old = fixedPart(before, gated);
        Fields changed = fixedPart(after, gated);
        if (!old.equals(changed)) {
            boolean resize = withoutResources(old).equals(withoutResources(changed));
            throw forbidden(
                    "",
                    "pod updates may not change fields other than"
                            + " `spec.containers[*].image`,`spec.initContainers[*].image`,`spec.activeDeadlineSeconds`,`spec.tolerations`"
                            + " (only additions to existing tolerations),`spec.terminationGracePeriodSeconds` (allow it to"
                            + " be set to 1 if it was previously"
                            + " negative)" + (resize ? "; use the subresource resize" : ""));
        }
    }

    private static List<Fields> withoutSeconds(Fields spec) {
        return spec.objects("tolerations", toleration -> toleration.without("tolerationSeconds"));
    }

    private static Fields withoutResources(Fields spec) {
        return PodDefaults.containers(spec.without("resources"), container -> container.without("resources"));
    }

    /** While a pod is gated, its choice of nodes may still change. */
    private static Fields fixedPart(Fields spec, boolean gated) {
        Fields fixed = PodDefaults.containers(spec, container -> container.without("image"))
                .without(List.of("activeDeadlineSeconds", "tolerations", "schedulingGates"));
        return gated
                ? fixed.without("nodeSelector").edit("affinity", affinity -> affinity.without("nodeAffinity"))
                : fixed;
    }
}
