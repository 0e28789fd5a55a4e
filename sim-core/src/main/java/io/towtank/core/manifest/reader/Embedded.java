package io.towtank.core.manifest.reader;

import io.towtank.core.manifest.Document;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Position;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Brings out the configurations that ConfigMaps hold as text. */
final class Embedded {
    static final List<String> KINDS =
            List.of("KubeSchedulerConfiguration", "DeschedulerPolicy", "KubeletConfiguration");

    static final int SHORTEST = "kind:DeschedulerPolicy".length();

    private static final Pattern DECLARATION = Pattern.compile(
            "(?:^|[{,]|^[ \\t]+(?=\"))[ \\t]?\"?kind\"?[ \\t]*:[ \\t]*[\"']?(?:" + String.join("|", KINDS) + ")\\b",
            Pattern.MULTILINE);

    private final Map<String, Position> starts = new HashMap<>();

    /** A YAML block, whose text has the same lines as the file. */
    record Block(String text, Position start) {}

    static boolean mayBeIn(String text) {
        return text.contains("Configuration") || text.contains("DeschedulerPolicy");
    }

    void note(List<Block> blocks) {
        blocks.forEach(block -> starts.putIfAbsent(block.start().file() + block.text(), block.start()));
    }

    /** The documents, with each configuration after its ConfigMap unless one of its kind is there already. */
    List<Document> surface(List<Document> documents, BiFunction<String, String, List<Document>> parser) {
        Map<String, Document> chosen = new HashMap<>();
        for (Document document : documents) {
            if (KINDS.contains(document.kind())) {
                chosen.putIfAbsent(document.kind(), document);
            }
        }
        List<Document> all = new ArrayList<>(documents.size());
        for (Document document : documents) {
            int place = all.size();
            all.add(document);
            if (!document.kind().equals("ConfigMap") || !(document.content().get("data") instanceof Fields data)) {
                continue;
            }
            for (String key : data.keys()) {
                for (Document inner : inside(document, key, data, parser)) {
                    Document first = chosen.putIfAbsent(inner.kind(), inner);
                    if (first == null) {
                        all.add(inner);
                    } else if (!first.content().equals(inner.content())) {
                        String warning = inner.position() + ": this " + inner.kind() + " is ignored for the one at "
                                + first.position();
                        all.set(place, new Document(document.content(), document.locator(), List.of(warning)));
                    }
                }
            }
        }
        return all;
    }

    private List<Document> inside(
            Document configMap, String key, Fields data, BiFunction<String, String, List<Document>> parser) {
        if (!(data.get(key) instanceof String text)
                || !mayBeIn(text)
                || !DECLARATION.matcher(text).find()) {
            return List.of();
        }
        Position field = configMap.locator().locate("data." + key);
        Position start = starts.get(field.file() + text);
        UnaryOperator<Position> inFile = inner -> start == null || inner == null || inner.line() == 0
                ? field
                : new Position(start.file(), start.line() + inner.line() - 1, start.column() + inner.column() - 1);
        try {
            return parser.apply(text, field.file()).stream()
                    .filter(inner -> KINDS.contains(inner.kind()))
                    .map(inner -> new Document(
                            inner.content(),
                            path -> inFile.apply(inner.locator().locate(path))))
                    .toList();
        } catch (BadInputException problem) {
            Position place = problem.position();
            throw new BadInputException(place == null ? field : inFile.apply(place), problem.problem());
        }
    }
}
