package io.towtank.core.manifest.reader;

import io.towtank.core.manifest.Document;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Position;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Extracts the component configurations that ConfigMaps hold as text. */
public final class EmbeddedConfigs {
    public static final List<String> KINDS =
            List.of("KubeSchedulerConfiguration", "DeschedulerPolicy", "KubeletConfiguration");

    private static final Pattern DECLARATION = Pattern.compile(
            "(?:^|[{,]|^[ \\t]+(?=\"))[ \\t]?\"?kind\"?[ \\t]*:[ \\t]*[\"']?(?:" + String.join("|", KINDS) + ")\\b",
            Pattern.MULTILINE);

    private EmbeddedConfigs() {}

    /** The documents, with each configuration after its ConfigMap unless one of its kind is there already. */
    public static List<Document> extract(List<Document> documents, ManifestReader reader) {
        Map<String, Document> chosen = new HashMap<>();
        for (Document document : documents) {
            if (KINDS.contains(document.kind())) {
                chosen.putIfAbsent(document.kind(), document);
            }
        }
        List<Document> all = new ArrayList<>(documents.size());
        for (Document document : documents) {
            int index = all.size();
            all.add(document);
            if (!document.kind().equals("ConfigMap") || !(document.content().get("data") instanceof Fields data)) {
                continue;
            }
            for (String key : data.keys()) {
                for (Document inner : inside(document, key, data, reader)) {
                    Document first = chosen.putIfAbsent(inner.kind(), inner);
                    if (first == null) {
                        all.add(inner);
                    } else if (!first.content().equals(inner.content())) {
                        String warning = inner.position() + ": this " + inner.kind() + " is ignored for the one at "
                                + first.position();
                        all.set(index, new Document(document.content(), document.locator(), List.of(warning)));
                    }
                }
            }
        }
        return all;
    }

    /** Whether that is a ConfigMap that holds a configuration. */
    public static boolean areIn(Document document) {
        return document.kind().equals("ConfigMap")
                && document.content().get("data") instanceof Fields data
                && data.keys().stream().anyMatch(key -> data.get(key) instanceof String text && isConfiguration(text));
    }

    /** The documents without the configurations that {@link #extract} has put after their ConfigMaps. */
    public static List<Document> without(List<Document> documents) {
        List<Document> kept = new ArrayList<>();
        for (Document document : documents) {
            if (!KINDS.contains(document.kind()) || kept.isEmpty() || !areIn(kept.get(kept.size() - 1))) {
                kept.add(document);
            }
        }
        return kept;
    }

    private static boolean isConfiguration(String text) {
        return KINDS.stream().anyMatch(text::contains)
                && DECLARATION.matcher(text).find();
    }

    private static List<Document> inside(Document configMap, String key, Fields data, ManifestReader reader) {
        if (!(data.get(key) instanceof String text) || !isConfiguration(text)) {
            return List.of();
        }
        Position field = configMap.locator().locate("data." + key);
        // Only a literal block has the same lines as the file.
        Position start = configMap.locator().locate("data." + key + "." + PositionIndex.BLOCK_TEXT);
        UnaryOperator<Position> inFile = inner -> start.equals(field) || inner.line() == 0
                ? field
                : new Position(start.file(), start.line() + inner.line() - 1, start.column() + inner.column() - 1);
        try {
            return reader.parse(text, field.file()).stream()
                    .filter(inner -> KINDS.contains(inner.kind()))
                    .map(inner -> new Document(
                            inner.content(),
                            path -> inFile.apply(inner.locator().locate(path))))
                    .toList();
        } catch (BadInputException problem) {
            Position position = problem.position();
            throw new BadInputException(position == null ? field : inFile.apply(position), problem.problem());
        }
    }
}
