package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Validation.forEach;
import static io.towtank.core.api.rules.Validation.inside;
import static io.towtank.core.api.rules.Validation.invalid;
import static io.towtank.core.api.rules.Validation.required;

import io.towtank.core.api.rules.KindRules;
import io.towtank.core.api.rules.NameRules;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.List;
import java.util.stream.Stream;

/** Roles and ClusterRoles. */
final class Roles extends KindRules<Unstructured> {
    Roles(Kind<Unstructured> kind) {
        super(kind);
    }

    /** The names of roles and bindings need only fit in a URL's path. */
    static void validatePathSegment(String field, String name) {
        if (name.equals(".") || name.equals("..")) {
            throw invalid(field, name, "may not be '" + name + "'");
        } else if (name.contains("/") || name.contains("%")) {
            throw invalid(field, name, "may not contain '" + (name.contains("/") ? "/" : "%") + "'");
        }
    }

    @Override
    public void validateName(String name) {
        validatePathSegment("metadata.name", name);
    }

    @Override
    public void validate(Unstructured role) {
        forEach(role.body(), "rules", this::validateRule);
        inside(role.body(), "aggregationRule", aggregation -> {
            if (aggregation.list("clusterRoleSelectors").isEmpty()) {
                throw required(
                        "clusterRoleSelectors",
                        "at least one clusterRoleSelector required if aggregationRule is non-nil");
            }
            forEach(aggregation, "clusterRoleSelectors", NameRules::selector);
        });
    }

    private void validateRule(Fields rule) {
        List<?> urls = rule.list("nonResourceURLs");
        if (rule.list("verbs").isEmpty()) {
            throw required("verbs", "verbs must contain at least one value");
        } else if (!urls.isEmpty()) {
            if (kind().isNamespaced()) {
                throw invalid("nonResourceURLs", urls, "namespaced rules cannot apply to non-resource URLs");
            } else if (Stream.of("apiGroups", "resources", "resourceNames")
                    .anyMatch(key -> !rule.list(key).isEmpty())) {
                throw invalid(
                        "nonResourceURLs", urls, "rules cannot apply to both regular resources and non-resource URLs");
            }
        } else if (rule.list("apiGroups").isEmpty()) {
            throw required("apiGroups", "resource rules must supply at least one api group");
        } else if (rule.list("resources").isEmpty()) {
            throw required("resources", "resource rules must supply at least one resource");
        }
    }
}
