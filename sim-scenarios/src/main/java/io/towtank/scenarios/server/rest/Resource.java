package io.towtank.scenarios.server.rest;

import io.towtank.core.api.kinds.CustomSchema;
import io.towtank.core.api.rules.KindRules;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.scenarios.server.types.Protobuf;
import java.util.List;

/** A kind as it is served under one group and version. */
record Resource(String apiVersion, KindRules<?> rules) {
    static final String EVENTS_V1 = "events.k8s.io/v1";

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

    /** Translates the field path of an events.k8s.io Event to that of a core Event. Other paths are unchanged. */
    String storedField(String path) {
        String first = path.split("\\.", 2)[0];
        int index = EVENT_FIELDS.indexOf(first);
        return apiVersion.equals(EVENTS_V1) && index % 2 == 1
                ? EVENT_FIELDS.get(index - 1) + path.substring(first.length())
                : path;
    }

    String group() {
        return Kind.groupOf(apiVersion);
    }

    String version() {
        return apiVersion.substring(apiVersion.indexOf('/') + 1);
    }

    boolean hasSubresource(String subresource) {
        return rules.subresources().contains(subresource);
    }

    boolean isCustom() {
        return !Kind.builtIn().contains(kind());
    }

    /** Whether the fields differ from those of the stored version. */
    boolean isConverted() {
        return apiVersion.equals(EVENTS_V1) || apiVersion.equals(AutoscalingV1.API_VERSION);
    }

    boolean hasProtobuf() {
        return Protobuf.canEncode(Fields.of("apiVersion", apiVersion, "kind", kind().name()));
    }

    /** The object as a client sees it. */
    Fields toClient(ApiObject object) {
        Fields fields = object.toFields()
                .with("apiVersion", apiVersion)
                .edit("metadata", metadata -> metadata.withUnlessZero("namespace", object.namespace()));
        if (apiVersion.equals(EVENTS_V1)) {
            return renameEventFields(fields, false);
        } else if (apiVersion.equals(AutoscalingV1.API_VERSION)) {
            return AutoscalingV1.fromV2(fields);
        } else if (kind().equals(Kind.CUSTOM_RESOURCE_DEFINITION)) {
            return Definitions.withStatus(fields);
        } else if (hasSubresource("status") && !isCustom()) {
            return fields.withDefault("status", emptyStatus());
        }
        return (Fields) CustomSchema.defaulted(rules.schema(), fields);
    }

    /** The object to store for what a client sent. */
    ApiObject fromClient(Fields sent) {
        Fields fields = apiVersion.equals(EVENTS_V1)
                ? renameEventFields(sent, true)
                : apiVersion.equals(AutoscalingV1.API_VERSION) ? AutoscalingV1.toV2(sent) : sent;
        boolean statusWasAddedOnRead = kind().equals(Kind.CUSTOM_RESOURCE_DEFINITION)
                || (!isCustom() && emptyStatus().equals(fields.get("status")));
        return kind().decode((statusWasAddedOnRead ? fields.without("status") : fields)
                .with("apiVersion", rules.apiVersion()));
    }

    /** kube-apiserver serializes an empty status instead of omitting it, and clients rely on that. */
    private Fields emptyStatus() {
        boolean hasLoadBalancer = kind().equals(Kind.SERVICE) || kind().name().equals("Ingress");
        return hasLoadBalancer ? Fields.of("loadBalancer", Fields.EMPTY) : Fields.EMPTY;
    }

    private static Fields renameEventFields(Fields event, boolean toCore) {
        Fields result = event;
        for (int i = 0; i < EVENT_FIELDS.size(); i += 2) {
            String old = EVENT_FIELDS.get(toCore ? i + 1 : i);
            result = result.without(old).with(EVENT_FIELDS.get(toCore ? i : i + 1), event.get(old));
        }
        return result;
    }
}
