package io.towtank.scenarios.script;

import io.towtank.core.Manifests;
import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.manifest.reader.Schema;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Position;
import io.towtank.core.text.Words;
import io.towtank.scenarios.steps.Stage;
import io.towtank.scenarios.targets.ItemPath;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * One value in a scenario that is given from outside its files.
 *
 * @param path a path in the Scenario's {@code spec}, or {@code KIND/NAME:PATH} in an object
 * @param value as {@link Fields} holds it
 */
public record Setting(String path, Object value) {
    /** The option that gives one, which is also the place that messages give for it. */
    public static final String SET = "--set";

    private static final Pattern ASSIGNMENT = Pattern.compile("((?:[^=\\[]|\\[[^\\]]*+])++)=(.*)", Pattern.DOTALL);
    private static final Pattern IN_OBJECT = Pattern.compile("([^/\\[]+(?:/[^/\\[]+){1,2}):([^:]*)");

    /** Reads {@code PATH=A,B,C}, whose values are those of a YAML list without its brackets. */
    public static List<Setting> parse(String assignment) {
        Matcher parts = ASSIGNMENT.matcher(assignment);
        if (!parts.matches()) {
            throw new BadInputException("\"" + assignment + "\" is not PATH=VALUE, as in nodeGroups[name=pool].size=3");
        }
        return values(parts.group(2)).stream()
                .map(value -> new Setting(parts.group(1), value))
                .toList();
    }

    private static List<?> values(String text) {
        try {
            String yaml = "{apiVersion: towtank/v1, kind: Scenario, spec: {values: [" + text + "]}}";
            List<?> values =
                    Manifests.parse(yaml, SET).get(0).content().object("spec").list("values");
            if (values.isEmpty()) {
                throw new BadInputException("there is none");
            }
            return values;
        } catch (BadInputException problem) {
            throw new BadInputException("\"" + text + "\" are not values such as 3,4,5: " + problem.problem());
        }
    }

    /** The value as {@link #parse} reads it. */
    public String valueText() {
        return value instanceof String text
                        && text.matches("\\w[\\w./:-]*\\w|\\w")
                        && values(text).equals(List.of(text))
                ? text
                : Json.text(value);
    }

    /** The documents with this value. A path that leads nowhere, or to no field of Kubernetes, is refused. */
    public List<Document> applyTo(List<Document> documents) {
        try {
            Matcher inObject = IN_OBJECT.matcher(path);
            List<Document> all = new ArrayList<>(
                    inObject.matches()
                            ? documents
                            : Layers.joined(documents, List.of(Additions.scenario(Fields.EMPTY, SET))));
            int index = inObject.matches()
                    ? indexOf(inObject.group(1), all)
                    : all.indexOf(ScenarioDocument.find(all).orElseThrow());
            String field = inObject.matches() ? inObject.group(2) : "spec." + path.replaceFirst("^spec\\.", "");
            Document old = all.get(index);
            Document changed = old.withContent(ItemPath.parse(field).with(old.content(), value));
            all.set(index, changed);
            if (inObject.matches()) {
                refuseUnknownField(old, changed);
            } else {
                Script.of(all);
            }
            return all;
        } catch (BadInputException problem) {
            throw new BadInputException(Position.of(toString()), problem.problem());
        }
    }

    private static void refuseUnknownField(Document old, Document changed) {
        List<String> known = new Schema()
                .check(old.content()).stream().map(BadInputException::field).toList();
        for (BadInputException unknown : new Schema().check(changed.content())) {
            if (!known.contains(unknown.field())) {
                throw unknown;
            }
        }
    }

    /** The target is {@code KIND/NAME}, {@code KIND/NAMESPACE/NAME} or {@code NAMESPACE/KIND/NAME}. */
    private static int indexOf(String target, List<Document> documents) {
        List<String> words = List.of(target.split("/", -1));
        List<Integer> found = IntStream.range(0, documents.size())
                .filter(index -> isMeant(words, documents.get(index)))
                .boxed()
                .toList();
        if (found.size() > 1) {
            throw new BadInputException("there are several: "
                    + Stage.listed(found.stream()
                            .map(index -> AppliedObjects.qualified(documents.get(index)))
                            .toList()));
        }
        if (found.isEmpty()) {
            throw new BadInputException(Words.unknown(
                    "object",
                    target,
                    documents.stream()
                            .filter(each -> !ScenarioDocument.is(each))
                            .map(each -> each.kind().toLowerCase(Locale.ROOT) + "/" + AppliedObjects.nameOf(each))
                            .toList()));
        }
        return found.get(0);
    }

    private static boolean isMeant(List<String> words, Document object) {
        if (!words.get(words.size() - 1).equals(AppliedObjects.nameOf(object))) {
            return false;
        }
        String namespace = AppliedObjects.namespaceOf(object);
        return words.size() == 2
                ? isKind(words.get(0), object)
                : (isKind(words.get(0), object) && words.get(1).equals(namespace))
                        || (isKind(words.get(1), object) && words.get(0).equals(namespace));
    }

    private static boolean isKind(String word, Document object) {
        return word.equalsIgnoreCase(object.kind())
                || Kind.builtIn().stream().anyMatch(kind -> kind.name().equals(object.kind()) && kind.isCalled(word));
    }

    @Override
    public String toString() {
        return path + "=" + valueText();
    }
}
