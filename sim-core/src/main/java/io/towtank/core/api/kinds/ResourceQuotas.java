package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Edits.canonical;
import static io.towtank.core.api.rules.Validation.forEach;
import static io.towtank.core.api.rules.Validation.inside;
import static io.towtank.core.api.rules.Validation.invalid;
import static io.towtank.core.api.rules.Validation.required;
import static io.towtank.core.api.rules.Validation.requiredOneOf;

import io.towtank.core.api.rules.NameRules;
import io.towtank.core.api.rules.Validation;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Resources;
import java.util.List;

final class ResourceQuotas extends SpecRules {
    private static final List<String> STANDARD = List.of("""
            configmaps cpu ephemeral-storage limits.cpu limits.ephemeral-storage limits.memory memory
            persistentvolumeclaims pods replicationcontrollers requests.cpu requests.ephemeral-storage
            requests.memory requests.storage resourcequotas secrets services services.loadbalancers
            services.nodeports""".split("\\s"));
    private static final List<String> OF_POD_SCOPES =
            List.of("cpu", "limits.cpu", "limits.memory", "memory", "pods", "requests.cpu", "requests.memory");
    private static final List<String> SCOPES = List.of(
            "BestEffort",
            "CrossNamespacePodAffinity",
            "NotBestEffort",
            "NotTerminating",
            "PriorityClass",
            "Terminating",
            "VolumeAttributesClass");

    ResourceQuotas() {
        super(Kind.RESOURCE_QUOTA);
        addPluralQuota();
        addSubresources("status");
        addImmutable("spec.scopes");
    }

    @Override
    Fields defaultSpec(Fields spec) {
        return canonical(spec, "hard");
    }

    @Override
    void validateSpec(Fields spec) {
        inside(spec, "hard", hard -> {
            ContainerValidation.notNegative(hard);
            Resources.quantities(hard).forEach(ResourceQuotas::hardLimit);
        });
        List<String> resources = spec.object("hard").keys();
        List<String> scopes = spec.strings("scopes");
        scopes.forEach(scope -> requiredOneOf(Fields.of("scopes", scope), "scopes", SCOPES.toArray(String[]::new)));
        compatible("scopes", scopes, resources);
        inside(spec, "scopeSelector", selector -> {
            forEach(selector, "matchExpressions", ResourceQuotas::scopeTerm);
            compatible(
                    "matchExpressions",
                    selector.objects("matchExpressions", term -> Validation.text(term, "scopeName")),
                    resources);
        });
    }

    private static void hardLimit(String name, Quantity amount) {
        String field = "[" + name + "]";
        NameRules.qualified(field, name);
        if (!isHugePages(name)) {
            if (!name.contains("/") && name.contains("hugepages-")) {
                throw invalid(field, name, "must be a standard resource for quota");
            }
            ContainerValidation.resourceName(name, STANDARD);
        }
        boolean counted = name.contains("/")
                ? Resources.isExtended(name) && !name.startsWith("requests.")
                : !name.matches(".*(cpu|memory|storage|hugepages-.*)");
        if (counted && amount.millis() % 1000 != 0) {
            throw invalid(field, amount.toString(), "must be an integer");
        }
    }

    private static boolean isHugePages(String name) {
        return name.startsWith("hugepages-") || name.startsWith("requests.hugepages-");
    }

    private static void scopeTerm(Fields term) {
        String scope = requiredOneOf(term, "scopeName", SCOPES.toArray(String[]::new));
        String operator = requiredOneOf(term, "operator", "In", "NotIn", "Exists", "DoesNotExist");
        if (!scope.endsWith("Class") && !operator.equals("Exists")) {
            throw invalid("operator", operator, "must be 'Exists' when scope is " + scope);
        }
        List<String> values = term.strings("values");
        if (operator.endsWith("In") && values.isEmpty()) {
            throw required(
                    "values", "must be at least one value when `operator` is 'In' or 'NotIn' for scope selector");
        }
        if (!operator.endsWith("In") && !values.isEmpty()) {
            throw invalid(
                    "values",
                    values,
                    "must be no value when `operator` is 'Exist' or 'DoesNotExist' for scope selector");
        }
    }

    /** Only the standard resources are held to a scope: {@code count/pods} and the like go with any. */
    private static void compatible(String field, List<String> scopes, List<String> resources) {
        for (String scope : scopes) {
            List<String> supported =
                    switch (scope) {
                        case "BestEffort" -> List.of("pods");
                        case "VolumeAttributesClass" -> List.of("persistentvolumeclaims", "requests.storage");
                        default -> OF_POD_SCOPES;
                    };
            for (String name : resources) {
                if ((STANDARD.contains(name) || isHugePages(name)) && !supported.contains(name)) {
                    throw invalid(field, scopes, "unsupported scope applied to resource");
                }
            }
            if (scopes.contains("Not" + scope)) {
                throw invalid(field, scopes, "conflicting scopes");
            }
        }
    }
}
