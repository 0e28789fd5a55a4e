package io.towtank.scenarios.formats;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.OutputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.towtank.scenarios.Scenario;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** The schema that is shipped, and ways to find one's way in it. */
final class ScenarioSchema {
    static final ObjectMapper JSON = new ObjectMapper();
    static final SchemaRegistry REGISTRY = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7);
    static final JsonNode ROOT = read();
    static final JsonNode SCENARIO = ROOT.get("then");

    private static final IdentityHashMap<JsonNode, Schema> COMPILED = new IdentityHashMap<>();

    private ScenarioSchema() {}

    private static JsonNode read() {
        try {
            return JSON.readTree(Scenario.schema());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<String> errorsIn(JsonNode document) {
        return compiled(ROOT).validate(document).stream().map(Object::toString).toList();
    }

    /** Whether the whole schema, or a part of it, takes that value. */
    static boolean takes(JsonNode part, JsonNode value) {
        return compiled(part).validate(value, OutputFormat.BOOLEAN);
    }

    private static synchronized Schema compiled(JsonNode part) {
        return COMPILED.computeIfAbsent(part, same -> {
            ObjectNode alone = JSON.createObjectNode().set("definitions", ROOT.get("definitions"));
            alone.putArray("allOf").add(part);
            return REGISTRY.getSchema(part.equals(ROOT) ? ROOT : alone);
        });
    }

    /** The part, all that it refers to, and all its alternatives. */
    static List<JsonNode> shapes(JsonNode part) {
        List<JsonNode> shapes = new ArrayList<>(List.of(part));
        if (part.has("$ref")) {
            shapes.addAll(shapes(ROOT.at(part.get("$ref").asText().substring(1))));
        }
        part.path("allOf").forEach(each -> shapes.addAll(shapes(each)));
        part.path("anyOf").forEach(each -> shapes.addAll(shapes(each)));
        return shapes;
    }

    /** The words that an editor offers for the part. */
    static List<JsonNode> words(JsonNode part) {
        List<JsonNode> words = new ArrayList<>();
        for (JsonNode shape : shapes(part)) {
            shape.path("enum").forEach(words::add);
            shape.path("examples").forEach(words::add);
        }
        return words;
    }

    /** Every field that a Scenario can have, at any depth. */
    static List<Map.Entry<String, JsonNode>> fields() {
        List<Map.Entry<String, JsonNode>> fields = new ArrayList<>();
        collect(SCENARIO, fields);
        return fields;
    }

    private static void collect(JsonNode part, List<Map.Entry<String, JsonNode>> fields) {
        for (JsonNode shape : shapes(part)) {
            if (shape.has("items")) {
                collect(shape.get("items"), fields);
            }
            if (shape.has("type")) {
                for (var field : shape.path("properties").properties()) {
                    fields.add(field);
                    collect(field.getValue(), fields);
                }
            }
        }
    }
}
