package io.towtank.scenarios.server.rest;

import io.towtank.core.api.kinds.CustomSchema;
import io.towtank.core.api.rules.KindRules;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import java.util.List;

/** A kind as it is served under one group and version. */
record Resource(String apiVersion, KindRules<?> rules) {
    static final String NEW_EVENTS = "events.k8s.io/v1";

    /** The fields of a core Event, each followed by its name in events.k8s.io. */
    private static final List<String> EVENT_FIELDS = List.of(
            "involvedObject", "regarding",
            "message", "note",
            "reportingComponent", "reportingController",
            "source", "deprecatedSource",
            "firstTimestamp", "deprecatedFirstTimestamp",
            "lastTimestamp", "deprecatedLastTimestamp",
            "count", "deprecatedCount");

    Kind<?> kind() {
        return rules.kind();
    }

    /** The stored name of a field that a client names. */
    String storedField(String path) {
        String first = path.split("\\.", 2)[0];
        int index = EVENT_FIELDS.indexOf(first);
        return apiVersion.equals(NEW_EVENTS) && index % 2 == 1
                ? EVENT_FIELDS.get(index - 1) + path.substring(first.length())
                : path;
    }

    String group() {
        return Kind.groupOf(apiVersion);
    }

    String version() {
        return apiVersion.substring(apiVersion.indexOf('/') + 1);
    }

    boolean has(String subresource) {
        return rules.subresources().contains(subresource);
    }

    boolean isCustom() {
        return !Kind.builtIn().contains(kind());
    }

    /** The object as a client sees it. */
    Fields shown(ApiObject object) {
        Fields fields = object.toFields()
                .with("apiVersion", apiVersion)
                .edit("metadata", metadata -> metadata.withUnlessZero("namespace", object.namespace()));
        if (apiVersion.equals(NEW_EVENTS)) {
            return renamed(fields, 0, 1);
        } else if (kind().equals(Kind.CUSTOM_RESOURCE_DEFINITION)) {
            return Definitions.withStatus(fields);
        } else if (has("status") && !isCustom()) {
            return fields.withDefault("status", emptyStatus());
        }
        return (Fields) CustomSchema.defaulted(rules.schema(), fields);
    }

    /** The object to store for what a client sent. */
    ApiObject stored(Fields shown) {
        Fields fields = apiVersion.equals(NEW_EVENTS) ? renamed(shown, 1, 0) : shown;
        boolean synthesized = kind().equals(Kind.CUSTOM_RESOURCE_DEFINITION)
                || (!isCustom() && emptyStatus().equals(fields.get("status")));
        return kind().decode((synthesized ? fields.without("status") : fields).with("apiVersion", rules.apiVersion()));
    }

    /** Go writes a status even where there is none, and clients count on it. */
    private Fields emptyStatus() {
        boolean balanced = kind().equals(Kind.SERVICE) || kind().name().equals("Ingress");
        return balanced ? Fields.of("loadBalancer", Fields.EMPTY) : Fields.EMPTY;
    }

    private static Fields renamed(Fields event, int from, int to) {
        Fields result = event;
        for (int i = 0; i < EVENT_FIELDS.size(); i += 2) {
            String old = EVENT_FIELDS.get(i + from);
            result = result.without(old).with(EVENT_FIELDS.get(i + to), event.get(old));
        }
        return result;
    }
}
