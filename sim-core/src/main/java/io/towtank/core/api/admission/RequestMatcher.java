package io.towtank.core.api.admission;

import io.towtank.core.api.rules.AdmissionPlugin.Attempt;
import io.towtank.core.api.store.Storage;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Requirement;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Unstructured;
import java.util.List;
import java.util.stream.Stream;

/** The rules and selectors by which a webhook, an admission policy or its binding picks its requests. */
record RequestMatcher(List<Rule> rules, boolean exact, Selector namespaces, Selector objects) {
    static final String GROUP = "admissionregistration.k8s.io";

    /** These subresources carry an object of their own, which has no labels. */
    private static final List<String> UNLABELLED = List.of("scale", "eviction", "binding");

    record Rule(
            List<String> operations, List<String> groups, List<String> versions, List<String> resources, String scope) {
        static Rule of(Fields rule) {
            return new Rule(
                    rule.strings("operations"),
                    rule.strings("apiGroups"),
                    rule.strings("apiVersions"),
                    rule.strings("resources"),
                    rule.string("scope", "*"));
        }
    }

    static RequestMatcher of(Fields fields, String rules) {
        return new RequestMatcher(
                fields.objects(rules, Rule::of),
                fields.string("matchPolicy", "").equals("Exact"),
                fields.object("namespaceSelector", Selector::of),
                fields.object("objectSelector", Selector::of));
    }

    boolean matches(Attempt attempt, Storage storage) {
        // Upstream exempts the configurations themselves, so that a broken webhook can be removed.
        return !attempt.object().kind().group().equals(GROUP)
                && rules.stream().anyMatch(rule -> matches(rule, attempt))
                && selects(attempt, storage);
    }

    boolean selects(Attempt attempt, Storage storage) {
        ApiObject object = attempt.object();
        ApiObject before = attempt.before();
        boolean selected = UNLABELLED.contains(attempt.subresource())
                ? objects.matches(Labels.NONE)
                : objects.matches(object.labels()) || (before != null && objects.matches(before.labels()));
        if (object.kind().equals(Kind.NAMESPACE)) {
            return selected && namespaces.matches(object.labels());
        }
        return selected && (!object.kind().isNamespaced() || namespaces.matches(labelsOf(object.namespace(), storage)));
    }

    /** Whether a selector asks for a label, rather than only leaving some out. */
    boolean isOptIn() {
        return Stream.of(namespaces, objects)
                .flatMap(selector -> selector.requirements().stream())
                .anyMatch(each ->
                        each.operator() == Requirement.Operator.IN || each.operator() == Requirement.Operator.EXISTS);
    }

    /** A namespace is created on first use, which is after admission. */
    private static Labels labelsOf(String name, Storage storage) {
        Unstructured namespace = storage.get(Kind.NAMESPACE.key(name));
        return namespace == null ? Labels.of("kubernetes.io/metadata.name", name) : namespace.labels();
    }

    private boolean matches(Rule rule, Attempt attempt) {
        Kind<?> kind = attempt.object().kind();
        return lists(rule.operations(), attempt.operation().name())
                && lists(rule.groups(), kind.group())
                && matchesVersion(rule, kind)
                && covers(rule.scope(), kind.isNamespaced() ? "Namespaced" : "Cluster")
                && rule.resources().stream().anyMatch(resource -> {
                    String[] parts = resource.split("/", 2);
                    return covers(parts[0], kind.plural())
                            && covers(parts.length == 1 ? "" : parts[1], attempt.subresource());
                });
    }

    /** Of the built-in kinds only the autoscaler is served in a second version, to which a request is equivalent. */
    private boolean matchesVersion(Rule rule, Kind<?> kind) {
        String version = kind.apiVersion().substring(kind.apiVersion().indexOf('/') + 1);
        return lists(rule.versions(), version)
                || (!exact
                        && (kind.equals(Kind.HORIZONTAL_POD_AUTOSCALER)
                                || !Kind.builtIn().contains(kind)));
    }

    private static boolean lists(List<String> patterns, String value) {
        return patterns.stream().anyMatch(pattern -> covers(pattern, value));
    }

    private static boolean covers(String pattern, String value) {
        return pattern.equals("*") || pattern.equals(value);
    }
}
