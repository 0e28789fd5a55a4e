package io.towtank.scenarios.server.rest;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Which objects a list or a watch is about: by namespace, name, labels and fields. */
record Filter(Resource resource, Selector labels, List<Term> terms) {
    private static final Pattern TERM = Pattern.compile("([^=!]+)(!=|==|=)(.*)");
    private static final Pattern COMMA = Pattern.compile("(?<!\\\\),");

    record Term(String field, boolean equal, String value) {}

    static Filter of(ApiRequest request, RequestScope target) {
        List<Term> terms = new ArrayList<>();
        if (!target.namespace().isEmpty()) {
            terms.add(new Term("metadata.namespace", true, target.namespace()));
        }
        if (!target.name().isEmpty()) {
            terms.add(new Term("metadata.name", true, target.name()));
        }
        COMMA.splitAsStream(request.parameter("fieldSelector"))
                .filter(text -> !text.isEmpty())
                .forEach(text -> terms.add(term(text, target.resource())));
        return new Filter(target.resource(), Selector.parse(request.parameter("labelSelector")), List.copyOf(terms));
    }

    boolean matches(ApiObject object) {
        for (Term term : terms) {
            if (value(object, term.field()).equals(term.value()) != term.equal()) {
                return false;
            }
        }
        return labels.matches(object.labels());
    }

    private static Term term(String text, Resource resource) {
        Matcher parts = TERM.matcher(text);
        if (!parts.matches()) {
            throw Statuses.badRequest("invalid field selector: cannot understand \"" + text + "\"");
        }
        String field = parts.group(1);
        if (!field.equals("metadata.name")
                && !field.equals("metadata.namespace")
                && !selectable(resource).contains(field)) {
            throw Statuses.badRequest("field label not supported: " + field);
        }
        return new Term(field, !parts.group(2).equals("!="), parts.group(3).replaceAll("\\\\(.)", "$1"));
    }

    private static List<String> selectable(Resource resource) {
        return switch (resource.kind().toString()) {
            case "pods" ->
                List.of(
                        "spec.nodeName",
                        "spec.restartPolicy",
                        "spec.schedulerName",
                        "spec.serviceAccountName",
                        "spec.hostNetwork",
                        "status.phase",
                        "status.podIP",
                        "status.nominatedNodeName");
            case "events" -> {
                boolean core = resource.group().isEmpty();
                List<String> fields = new ArrayList<>(List.of("reason", "type"));
                fields.addAll(core ? List.of("source", "reportingComponent") : List.of("reportingController"));
                List.of("kind", "namespace", "name", "uid", "apiVersion", "resourceVersion", "fieldPath")
                        .forEach(part -> fields.add((core ? "involvedObject." : "regarding.") + part));
                yield fields;
            }
            case "nodes" -> List.of("spec.unschedulable");
            case "namespaces" -> List.of("status.phase");
            case "secrets" -> List.of("type");
            case "services" -> List.of("spec.clusterIP", "spec.type");
            case "replicasets.apps", "replicationcontrollers" -> List.of("status.replicas");
            case "jobs.batch" -> List.of("status.successful");
            case "resourceslices.resource.k8s.io" -> List.of("spec.nodeName", "spec.driver");
            default ->
                resource.definition().objects("selectableFields").stream()
                        .map(each -> each.string("jsonPath", "").replaceFirst("^\\.", ""))
                        .toList();
        };
    }

    private String value(ApiObject object, String field) {
        if (field.equals("metadata.name")) {
            return object.name();
        } else if (field.equals("metadata.namespace")) {
            return object.namespace();
        } else if (object instanceof Pod pod && field.equals("spec.nodeName")) {
            return pod.nodeName();
        } else if (object instanceof Pod pod && field.equals("status.phase")) {
            return pod.phase().toString();
        }
        Fields shown = resource.shown(object);
        if (resource.isCustom()) {
            return JsonPath.text(shown, field, "");
        }
        return switch (field) {
            case "spec.hostNetwork", "spec.unschedulable" -> JsonPath.text(shown, field, "false");
            case "status.replicas" -> JsonPath.text(shown, field, "0");
            case "status.successful" -> JsonPath.text(shown, "status.succeeded", "0");
            case "source" -> JsonPath.text(shown, "source.component", JsonPath.text(shown, "reportingComponent", ""));
            default -> JsonPath.text(shown, field, "");
        };
    }
}
