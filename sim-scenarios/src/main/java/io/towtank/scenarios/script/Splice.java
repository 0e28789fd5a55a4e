package io.towtank.scenarios.script;

import io.towtank.core.manifest.Document;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Position;
import java.util.HashMap;
import java.util.Map;

/** Builds one document from parts of several, so that each field keeps its position in its own file. */
final class Splice {
    private final Document base;
    private final Map<String, Document.Locator> parts = new HashMap<>();

    Splice(Document base) {
        this.base = base;
    }

    /** Says that what stands at that path came from the other document, where it has {@code otherPath}. */
    void from(String path, Document other, String otherPath) {
        parts.put(path, rest -> other.locator().locate((otherPath + rest).replaceFirst("^\\.", "")));
    }

    Document document(Fields content) {
        return new Document(content, this::locate, base.warnings());
    }

    private Position locate(String path) {
        for (int end = path.length(); end > 0; end--) {
            boolean whole = end == path.length() || path.charAt(end) == '.' || path.charAt(end) == '[';
            Document.Locator part = whole ? parts.get(path.substring(0, end)) : null;
            if (part != null) {
                return part.locate(path.substring(end));
            }
        }
        return base.locator().locate(path);
    }
}
