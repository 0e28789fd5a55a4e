package io.towtank.core.manifest.reader;

import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.reader.Tokens.Token;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Position;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes documents of a text's tokens. Each item of a list is read as a document of its own. */
final class Documents {
    private static final String LIST = "List";

    private final Tokens tokens;
    private final Text text;
    private final Interner interner;
    private final Embedded embedded;
    private final Values values;
    private final List<Document> documents = new ArrayList<>();

    Documents(Tokens tokens, Text text, Interner interner, Embedded embedded) {
        this.tokens = tokens;
        this.text = text;
        this.interner = interner;
        this.embedded = embedded;
        this.values = new Values(tokens, interner);
    }

    List<Document> read() throws IOException {
        for (Token token = tokens.next(); token != Token.END_OF_TEXT; token = tokens.next()) {
            values.forgetAnchors();
            document(token, 0);
        }
        documents.replaceAll(
                each -> each.kind().equals("Secret") ? each.withContent(Secrets.emptied(each.content())) : each);
        return documents;
    }

    private void items(int nesting) throws IOException {
        if (nesting > Limits.NESTING) {
            throw tokens.error("lists are nested deeper than the limit of " + Limits.NESTING + " levels");
        }
        for (Token token = tokens.next(); token != Token.END; token = tokens.next()) {
            document(token, nesting + 1);
        }
    }

    private void document(Token token, int nesting) throws IOException {
        if (token == Token.LIST) {
            items(nesting);
            return;
        }
        if (token == Token.SCALAR && !Fields.NULL.equals(tokens.scalar())) {
            throw tokens.error("expected an object with apiVersion and kind, but found plain text");
        }
        Position start = tokens.position();
        text.startObject(start);
        int firstItem = documents.size();
        Values.Notes notes = new Values.Notes(start) {
            @Override
            boolean takesItems(@Nullable Object kindSoFar) throws IOException {
                // kubectl writes the items before the kind.
                boolean takes = kindSoFar == null || kindSoFar.toString().endsWith(LIST);
                if (takes) {
                    items(nesting);
                }
                return takes;
            }
        };
        if (values.read(token, 0, notes) instanceof Fields content && !content.isEmpty()) {
            List<Document> items = documents.subList(firstItem, documents.size());
            Document document = new Document(content, notes.trail.build(interner));
            if (!isList(document)) {
                Fields whole = items.isEmpty()
                        ? content
                        : content.with(
                                "items", items.stream().map(Document::content).toList());
                items.clear();
                embedded.note(notes.blocks);
                add(new Document(whole, document.locator(), warnings(document, notes.duplicates)));
            } else if (!document.kind().equals(LIST) && !document.kind().isEmpty()) {
                String kind = document.kind().substring(0, document.kind().length() - LIST.length());
                items.replaceAll(item -> item.withContent(item.content()
                        .withDefault("apiVersion", document.apiVersion())
                        .withDefault("kind", kind)));
            }
        }
    }

    private void add(Document document) {
        if (documents.size() == Limits.OBJECTS_IN_A_FILE) {
            throw new BadInputException(
                    document.position(),
                    "this file has more than the limit of " + Limits.OBJECTS_IN_A_FILE + " objects");
        }
        documents.add(document);
    }

    /** A custom kind may end in List too, but then it has a name. */
    private static boolean isList(Document document) {
        Object items = document.content().get("items");
        boolean named = document.content().get("metadata") instanceof Fields metadata && metadata.has("name");
        boolean listed = document.kind().endsWith(LIST) || (document.kind().isEmpty() && items != null);
        if (listed && items != null && !List.of().equals(items)) {
            throw new BadInputException(
                    document.locator().locate("items"), "items: expected a list of objects, written out");
        }
        if (listed && items == null && !named) {
            document.input().only("apiVersion", "kind", "metadata", "items");
        }
        return listed && (items != null || !named);
    }

    /** kubectl takes the last of two equal keys. The components refuse them in a configuration, and so does a Scenario. */
    private static List<String> warnings(Document document, List<BadInputException> duplicates) {
        if (duplicates.isEmpty()) {
            return List.of();
        }
        if (document.kind().equals("Scenario") || Embedded.KINDS.contains(document.kind())) {
            throw duplicates.get(0);
        }
        return duplicates.stream()
                .map(each -> each.getMessage() + "; the last one counts")
                .toList();
    }
}
