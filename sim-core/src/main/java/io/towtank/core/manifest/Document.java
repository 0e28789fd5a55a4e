package io.towtank.core.manifest;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Position;
import java.util.List;

/**
 * One object of a manifest: a YAML document, or an item of a list.
 *
 * @param warnings what the reader noticed and the content no longer shows, such as a duplicate key
 */
public record Document(Fields content, Locator locator, List<String> warnings) {
    public Document(Fields content, Locator locator) {
        this(content, locator, List.of());
    }

    /** Finds the fields of a document in its file. */
    @FunctionalInterface
    public interface Locator {
        /**
         * The position of the field with that path, such as {@code spec.containers[0].image}, or else of the nearest field
         * around it. An empty path is the document itself.
         */
        Position locate(String path);
    }

    /** A document that comes from no file. Errors name the origin instead. */
    public static Document of(Fields content, String origin) {
        return new Document(content, path -> Position.of(origin));
    }

    public Document withContent(Fields value) {
        return new Document(value, locator, warnings);
    }

    /** The {@code apiVersion}, or an empty string. */
    public String apiVersion() {
        return content.get("apiVersion") instanceof String text ? text : "";
    }

    /** The {@code kind}, or an empty string. */
    public String kind() {
        return content.get("kind") instanceof String text ? text : "";
    }

    public Position position() {
        return locator.locate("");
    }

    /** Adds the position of the problem's field to the problem. */
    public BadInputException locate(BadInputException problem) {
        return problem.at(locator.locate(problem.field()));
    }

    /** A reader of its fields, whose errors name their position. */
    public Input input() {
        return new Input(content, "", locator);
    }
}
