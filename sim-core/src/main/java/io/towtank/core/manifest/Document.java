package io.towtank.core.manifest;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Position;
import java.util.List;

/**
 * One object of a manifest: a YAML document, or an item of a list.
 *
 * @param warnings what the reader noticed and the content no longer shows, such as a key that came twice
 */
public record Document(Fields content, Locator locator, List<String> warnings) {
    /** A document without warnings. */
    public Document(Fields content, Locator locator) {
        this(content, locator, List.of());
    }

    /** Finds the fields of a document in its file. */
    @FunctionalInterface
    public interface Locator {
        /**
         * The place of the field with that path, such as {@code spec.containers[0].image}, or else of the nearest field
         * around it. An empty path is the document itself.
         */
        Position locate(String path);
    }

    /** A document that comes from no file. Errors name the origin instead. */
    public static Document of(Fields content, String origin) {
        return new Document(content, path -> Position.of(origin));
    }

    /** Other content in the same place. */
    public Document withContent(Fields value) {
        return new Document(value, locator, warnings);
    }

    /** Empty if it has none. */
    public String apiVersion() {
        return content.get("apiVersion") instanceof String text ? text : "";
    }

    /** Empty if it has none. */
    public String kind() {
        return content.get("kind") instanceof String text ? text : "";
    }

    /** Where the document starts. */
    public Position position() {
        return locator.locate("");
    }

    /** The problem, placed at its field of this document. */
    public BadInputException locate(BadInputException problem) {
        return problem.at(locator.locate(problem.field()));
    }

    /** A reader of its fields, whose complaints name their place. */
    public Input input() {
        return new Input(content, "", locator);
    }
}
