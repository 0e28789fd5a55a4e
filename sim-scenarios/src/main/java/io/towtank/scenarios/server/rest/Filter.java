package io.towtank.scenarios.server.rest;

import io.towtank.core.api.rules.KindRules;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Selects the objects of a list or a watch by namespace, name, label selector and field selector. */
record Filter(Resource resource, Selector labels, List<Term> terms) {
    private static final Pattern TERM = Pattern.compile("([^=!]+)(!=|==|=)(.*)");
    private static final Pattern UNESCAPED_COMMA = Pattern.compile("(?<!\\\\),");

    record Term(String field, boolean equal, String value) {}

    static Filter of(ApiRequest request, RequestScope target) {
        List<Term> terms = new ArrayList<>();
        if (!target.namespace().isEmpty()) {
            terms.add(new Term("metadata.namespace", true, target.namespace()));
        }
        if (!target.name().isEmpty()) {
            terms.add(new Term("metadata.name", true, target.name()));
        }
        UNESCAPED_COMMA
                .splitAsStream(request.parameter("fieldSelector"))
                .filter(text -> !text.isEmpty())
                .forEach(text -> terms.add(term(text, target.resource())));
        return new Filter(target.resource(), Selector.parse(request.parameter("labelSelector")), List.copyOf(terms));
    }

    boolean matches(ApiObject object) {
        for (Term term : terms) {
            if (value(resource.rules(), object, term.field()).equals(term.value()) != term.equal()) {
                return false;
            }
        }
        return labels.matches(object.labels());
    }

    private static <T extends ApiObject> String value(KindRules<T> rules, ApiObject object, String field) {
        return switch (field) {
            case "metadata.name" -> object.name();
            case "metadata.namespace" -> object.namespace();
            default -> rules.fieldValue(rules.kind().cast(object), field);
        };
    }

    private static Term term(String text, Resource resource) {
        Matcher parts = TERM.matcher(text);
        if (!parts.matches()) {
            throw Statuses.badRequest("invalid field selector: cannot understand \"" + text + "\"");
        }
        String field = resource.storedField(parts.group(1));
        if (!field.equals("metadata.name")
                && !field.equals("metadata.namespace")
                && !resource.rules().isSelectable(field)) {
            throw Statuses.badRequest("field label not supported: " + field);
        }
        return new Term(field, !parts.group(2).equals("!="), parts.group(3).replaceAll("\\\\(.)", "$1"));
    }
}
