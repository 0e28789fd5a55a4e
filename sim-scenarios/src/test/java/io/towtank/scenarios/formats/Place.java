package io.towtank.scenarios.formats;

import static io.towtank.scenarios.formats.ScenarioSchema.JSON;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.towtank.core.Manifests;
import io.towtank.core.manifest.Document;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.scenarios.Scenario;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A value of a frozen scenario, with the part of the schema that declares it.
 *
 * @param document the Scenario, cut down to what this value needs, so that thousands of changed copies load quickly
 */
record Place(Path file, JsonNode document, JsonPointer path, JsonNode declaration) {
    /** Every value that the schema describes, in all frozen scenarios. */
    static List<Place> all() {
        List<Place> places = new ArrayList<>();
        for (Path file : Frozen.scenarios()) {
            new Place(file, scenarioIn(file), JsonPointer.empty(), ScenarioSchema.SCENARIO).walk(places);
        }
        return places;
    }

    /** A frozen file begins with its Scenario. */
    static JsonNode scenarioIn(Path file) {
        return JSON.valueToTree(Manifests.read(file).get(0).content().toMap());
    }

    private void walk(List<Place> places) {
        places.add(new Place(file, cutDown(), shortened(), declaration));
        JsonNode value = value();
        JsonNode shape = shape();
        for (int i = 0; value.isArray() && shape.has("items") && i < value.size(); i++) {
            new Place(file, document, path.appendIndex(i), shape.get("items")).walk(places);
        }
        for (var field : value.properties()) {
            JsonNode declared = shape.path("properties").path(field.getKey());
            JsonNode inner = declared.isObject() ? declared : shape.path("additionalProperties");
            if (inner.isObject()) {
                new Place(file, document, path.appendProperty(field.getKey()), inner).walk(places);
            }
        }
    }

    /** Keeps the section of the spec that the value is in, and of a list only its item; and groups for the nodes that it may name. */
    private JsonNode cutDown() {
        ObjectNode copy = JSON.createObjectNode().setAll((ObjectNode) document);
        ObjectNode spec = copy.putObject("spec");
        spec.putArray("components");
        ArrayNode groups = spec.putArray("nodeGroups");
        for (JsonNode group : document.path("spec").path("nodeGroups")) {
            groups.addObject()
                    .put("name", group.get("name").asText())
                    .put("size", 0)
                    .put("maxSize", 9);
        }
        String[] parts = path.toString().split("/", 5);
        if (parts.length > 2 && parts[1].equals("spec")) {
            JsonNode section = document.get("spec").get(parts[2]);
            if (!List.of("steps", "invariants").contains(parts[2])) {
                spec.remove("nodeGroups");
            }
            spec.set(
                    parts[2],
                    section.isArray()
                            ? JSON.createArrayNode().add(section.get(parts.length > 3 ? Integer.parseInt(parts[3]) : 0))
                            : section);
        }
        return copy;
    }

    private JsonPointer shortened() {
        return JsonPointer.compile(path.toString().replaceFirst("^(/spec/\\w+)/\\d+", "$1/0"));
    }

    JsonNode value() {
        return document.at(path);
    }

    /** Of the declaration's alternatives, the one that this object or list has taken. */
    JsonNode shape() {
        String type = value().isObject() ? "object" : value().isArray() ? "array" : "none";
        List<JsonNode> shapes = ScenarioSchema.shapes(declaration).stream()
                .filter(shape -> shape.path("type").asText().equals(type))
                .toList();
        return shapes.stream()
                .filter(shape -> shapes.size() == 1 || ScenarioSchema.takes(shape, value()))
                .findFirst()
                .orElse(JSON.missingNode());
    }

    /** The document with another value here. */
    JsonNode with(JsonNode other) {
        if (path.matches()) {
            return other;
        }
        JsonNode copy = document.deepCopy();
        if (copy.at(path.head()) instanceof ArrayNode list) {
            list.set(path.last().getMatchingIndex(), other);
        } else {
            ((ObjectNode) copy.at(path.head())).set(path.last().getMatchingProperty(), other);
        }
        return copy;
    }

    /** The document with one more field in this object. */
    JsonNode with(String key, JsonNode value) {
        return with(value().<ObjectNode>deepCopy().set(key, value));
    }

    Scenario load(JsonNode changed) {
        Fields content = Fields.from(JSON.convertValue(changed, Map.class));
        return Scenario.of(List.of(Document.of(content, file.toString())), "changed");
    }

    /** Why the loader refuses that document before the run, if it does. */
    Optional<String> refusalOf(JsonNode changed) {
        try {
            load(changed).start(1);
            return Optional.empty();
        } catch (BadInputException refusal) {
            return Optional.of(refusal.problem());
        }
    }

    @Override
    public String toString() {
        return path + " of " + document.at(path.matches() ? path : path.head());
    }
}
