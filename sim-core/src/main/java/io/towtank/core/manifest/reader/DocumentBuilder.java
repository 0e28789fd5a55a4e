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

/** Builds the documents of one file from its tokens. Each item of a list becomes a document of its own. */
final class DocumentBuilder {
    private static final String LIST = "List";

    private final Sections text;
    private final Interner interner;
    private final ManifestReader.Options options;
    private final ValueBuilder.AliasBudget aliasBudget = new ValueBuilder.AliasBudget();
    private final List<Document> documents = new ArrayList<>();

    DocumentBuilder(Sections text, Interner interner, ManifestReader.Options options) {
        this.text = text;
        this.interner = interner;
        this.options = options;
    }

    List<Document> documents() {
        return documents;
    }

    void read(Tokens tokens) throws IOException {
        for (Token token = tokens.next(); token != Token.END_OF_TEXT; token = tokens.next()) {
            document(tokens, new ValueBuilder(tokens, interner, aliasBudget), token, 0);
        }
    }

    private void items(Tokens tokens, ValueBuilder values, int nesting) throws IOException {
        if (nesting > Limits.NESTING) {
            throw tokens.error("lists are nested deeper than the limit of " + Limits.NESTING + " levels");
        }
        for (Token token = tokens.next(); token != Token.END; token = tokens.next()) {
            document(tokens, values, token, nesting + 1);
        }
    }

    private void document(Tokens tokens, ValueBuilder values, Token token, int nesting) throws IOException {
        if (token == Token.LIST) {
            items(tokens, values, nesting);
            return;
        }
        if (token == Token.SCALAR && !Fields.NULL.equals(tokens.scalar())) {
            throw tokens.error("expected an object with apiVersion and kind, but found plain text");
        }
        Position start = tokens.position();
        text.startObject(start);
        int firstItem = documents.size();
        ValueBuilder.ObjectState state = new ValueBuilder.ObjectState(start, options.patchFields()) {
            @Override
            boolean readItems(@Nullable Object kindSoFar) throws IOException {
                // kubectl writes the items before the kind.
                boolean takes = kindSoFar == null || kindSoFar.toString().endsWith(LIST);
                if (takes) {
                    items(tokens, values, nesting);
                }
                return takes;
            }
        };
        if (values.read(token, 0, state) instanceof Fields content && !content.isEmpty()) {
            List<Document> items = documents.subList(firstItem, documents.size());
            Document document = new Document(content, state.positions.build(interner));
            if (!isList(document)) {
                Fields whole = items.isEmpty()
                        ? content
                        : content.with(
                                "items", items.stream().map(Document::content).toList());
                items.clear();
                add(new Document(whole, document.locator(), warnings(document, state.duplicates)));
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

    private List<String> warnings(Document document, List<BadInputException> duplicates) {
        if (duplicates.isEmpty()) {
            return List.of();
        }
        if (options.strictKinds().contains(document.kind())) {
            throw duplicates.get(0);
        }
        return duplicates.stream()
                .map(each -> each.getMessage() + "; the last one counts")
                .toList();
    }
}
