package io.towtank.scenarios.server.rest;

import io.towtank.core.api.ApiException;
import io.towtank.core.api.rules.Column;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.scenarios.server.types.Protobuf;
import io.towtank.scenarios.server.types.RequiredFields;
import java.util.List;

/** The format that a client has negotiated: whole objects, their metadata alone, or a Table. */
record OutputFormat(Resource resource, Form form, String includeObject) {
    private static final String META_V1 = "meta.k8s.io/v1";
    static final String PARTIAL_OBJECT_METADATA = "PartialObjectMetadata";

    enum Form {
        OBJECTS,
        METADATA,
        TABLE
    }

    static OutputFormat of(ApiRequest request, Resource resource) {
        Accept accept = Accept.of(request);
        if (accept == null || (accept.protobuf() && accept.form() == Form.OBJECTS && !resource.hasProtobuf())) {
            throw new ApiException(
                    406,
                    "NotAcceptable",
                    "only the following media types are accepted: application/json"
                            + (resource.hasProtobuf() ? ", " + Protobuf.MEDIA_TYPE : ""));
        }
        return new OutputFormat(resource, accept.form(), request.parameter("includeObject"));
    }

    Fields object(ApiObject object, long now) {
        return switch (form) {
            case OBJECTS -> resource.toClient(object);
            case METADATA -> partial(resource.toClient(object).object("metadata"));
            case TABLE ->
                list(
                        List.of(object),
                        Fields.of("resourceVersion", Long.toString(object.meta().version())),
                        now);
        };
    }

    Fields list(List<ApiObject> objects, Fields metadata, long now) {
        if (form != Form.TABLE) {
            Fields list = envelope(metadata);
            return list.with("kind", list.string("kind", "") + "List")
                    .with(
                            "items",
                            objects.stream().map(object -> object(object, now)).toList());
        }
        List<Column> columns = resource.rules().columns();
        return envelope(metadata)
                .with(
                        "columnDefinitions",
                        columns.stream().map(OutputFormat::definition).toList())
                .with(
                        "rows",
                        objects.stream()
                                .map(object -> row(object, now, columns))
                                .toList());
    }

    /** Returns an object in this format that has only metadata. */
    Fields envelope(Fields metadata) {
        return switch (form) {
            case OBJECTS ->
                Fields.of(
                        "apiVersion",
                        resource.apiVersion(),
                        "kind",
                        resource.kind().name(),
                        "metadata",
                        metadata);
            case METADATA -> partial(metadata);
            case TABLE -> Fields.of("apiVersion", META_V1, "kind", "Table", "metadata", metadata);
        };
    }

    private static Fields definition(Column column) {
        return Fields.of("name", column.name(), "type", column.type(), "priority", column.priority())
                .with("format", column.name().equals("Name") ? "name" : "")
                .with("description", "");
    }

    private Fields row(ApiObject stored, long now, List<Column> columns) {
        Fields shown = resource.toClient(stored);
        Column.Row row = new Column.Row(stored, resource.isConverted() ? stored.toFields() : shown, now);
        Fields object = includeObject.equals("None")
                ? null
                : includeObject.equals("Object") ? RequiredFields.added(shown) : partial(shown.object("metadata"));
        return Fields.of(
                "cells",
                columns.stream().map(column -> column.cell().apply(row)).toList(),
                "object",
                object);
    }

    private static Fields partial(Fields metadata) {
        return Fields.of("apiVersion", META_V1, "kind", PARTIAL_OBJECT_METADATA, "metadata", metadata);
    }
}
