package io.towtank.core.manifest.reader;

import io.towtank.core.manifest.reader.Tokens.Token;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Position;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes values of tokens: it shares equal ones, resolves aliases and merge keys, and keeps to the limits. */
final class Values {
    private static final int CHARACTERS_PER_VALUE = 64;
    private static final List<String> IDENTITY = List.of("apiVersion", "kind");

    private final Tokens tokens;
    private final Interner interner;
    private final Map<String, Anchored> anchors = new HashMap<>();
    private long written;
    private long aliased;
    private int deepest;

    /** With how many values, and how many levels, an alias of it brings. */
    private record Anchored(Object value, long weight, int height) {}

    /** What is gathered beside the value of one document. */
    static class Notes {
        final Trail.Writer trail;
        final List<BadInputException> duplicates = new ArrayList<>(0);
        final List<Embedded.Block> blocks = new ArrayList<>(0);
        long weight;
        boolean keepsNulls;
        private boolean inSpec;

        Notes(Position start) {
            trail = new Trail.Writer(start);
        }

        /** Offered the elements of the list under the document's key {@code items}; tells whether it read them. */
        boolean takesItems(@Nullable Object kindSoFar) throws IOException {
            return false;
        }
    }

    Values(Tokens tokens, Interner interner) {
        this.tokens = tokens;
        this.interner = interner;
    }

    /** An anchor does not reach past its YAML document. */
    void forgetAnchors() {
        anchors.clear();
    }

    /** The value that starts with the current token, at that depth of its document. */
    Object read(Token token, int depth, Notes notes) throws IOException {
        String anchor = tokens.anchor();
        if (token == Token.ALIAS) {
            return alias(anchors.get(anchor), depth, notes);
        }
        long weightBefore = written + aliased;
        int deepestOutside = deepest;
        deepest = 0;
        written++;
        count(1, depth, notes);
        Object value =
                token == Token.MAP ? map(depth, notes) : token == Token.LIST ? list(depth, notes) : scalar(notes);
        if (anchor != null) {
            anchors.put(anchor, new Anchored(value, written + aliased - weightBefore, deepest - depth));
        }
        deepest = Math.max(deepest, deepestOutside);
        return value;
    }

    private Object alias(@Nullable Anchored anchored, int depth, Notes notes) {
        if (anchored == null) {
            throw tokens.error("this alias has no anchor that ends before it; if it is text, put it in quotes");
        }
        aliased += anchored.weight();
        if (aliased > Limits.ALIASED_VALUES + Limits.ALIAS_RATIO * written) {
            throw tokens.error("aliases expand to more than the limit of " + Limits.ALIASED_VALUES + " values, plus "
                    + Limits.ALIAS_RATIO + " for each that is written out");
        }
        count(anchored.weight(), depth + anchored.height(), notes);
        return anchored.value();
    }

    private void count(long weight, int depth, Notes notes) {
        deepest = Math.max(deepest, depth);
        notes.weight += weight;
        if (depth > Limits.NESTING) {
            throw tokens.error("this is nested deeper than the limit of " + Limits.NESTING + " levels");
        }
        if (notes.weight > Limits.VALUES_OF_AN_OBJECT) {
            throw tokens.error("this object has more than the limit of " + Limits.VALUES_OF_AN_OBJECT + " values");
        }
    }

    private Object scalar(Notes notes) {
        Object value = tokens.scalar();
        if (value instanceof String text && text.length() > Embedded.SHORTEST) {
            written += text.length() / CHARACTERS_PER_VALUE;
            Position start = Embedded.mayBeIn(text) ? tokens.blockStart() : null;
            if (start != null) {
                notes.blocks.add(new Embedded.Block(text, start));
            }
        }
        return interner.intern(value);
    }

    private Object list(int depth, Notes notes) throws IOException {
        List<Object> elements = new ArrayList<>();
        for (Token token = tokens.next(); token != Token.END; token = tokens.next()) {
            notes.trail.mark(depth + 1, elements.size(), tokens);
            Object element = read(token, depth + 1, notes);
            if (notes.keepsNulls || !Fields.NULL.equals(element)) {
                elements.add(element);
            }
        }
        return interner.intern(List.copyOf(elements));
    }

    private Fields map(int depth, Notes notes) throws IOException {
        Fields.Builder builder = Fields.builder();
        List<String> mergedKeys = List.of();
        Object kind = null;
        boolean hasNulls = false;
        for (Token token = tokens.next(); token != Token.END; token = tokens.next()) {
            if (tokens.isMergeKey()) {
                notes.trail.mark(depth + 1, 0, tokens);
                merge(read(tokens.next(), depth + 1, notes), builder);
                mergedKeys = builder.build().keys();
                hasNulls = true;
                continue;
            }
            String key = key(token, depth, notes);
            notes.trail.mark(depth + 1, key.hashCode(), tokens);
            int size = builder.size();
            if (builder.put(key, Fields.NULL).size() == size && !mergedKeys.contains(key)) {
                duplicate(key, depth, notes);
            } else if (size >= Limits.KEYS_OF_A_MAPPING) {
                throw tokens.error("this mapping has more than the limit of " + Limits.KEYS_OF_A_MAPPING + " keys");
            }
            Token first = tokens.next();
            boolean taken = depth == 0 && first == Token.LIST && key.equals("items") && notes.takesItems(kind);
            Object value = taken ? List.of() : field(key, first, depth, notes);
            builder.put(key, value);
            hasNulls |= Fields.NULL.equals(value);
            kind = key.equals("kind") ? value : kind;
        }
        Fields fields = hasNulls && !notes.keepsNulls ? withoutNulls(builder.build()) : builder.build();
        return interner.intern("Secret".equals(kind) && fields.has("metadata") ? Secrets.emptied(fields) : fields);
    }

    /** Nulls are kept only where a Scenario's patches and checks need them. */
    private Object field(String key, Token first, int depth, Notes notes) throws IOException {
        notes.inSpec = depth == 0 ? key.equals("spec") : notes.inSpec;
        boolean outside = notes.keepsNulls;
        notes.keepsNulls |= depth == 1 && notes.inSpec && (key.equals("steps") || key.equals("invariants"));
        Object value = read(first, depth + 1, notes);
        notes.keepsNulls = outside;
        return value;
    }

    private String key(Token token, int depth, Notes notes) throws IOException {
        Object key = token == Token.SCALAR || token == Token.ALIAS ? read(token, depth + 1, notes) : Fields.NULL;
        if (key instanceof Fields || key instanceof List || Fields.NULL.equals(key)) {
            throw tokens.error("a key must be a string");
        }
        return key.toString();
    }

    private void duplicate(String key, int depth, Notes notes) {
        if (depth == 0 && IDENTITY.contains(key)) {
            throw tokens.error("a second \"" + key + "\" in one document; put a line with --- between two objects");
        }
        if (notes.duplicates.size() < Limits.WARNINGS_OF_AN_OBJECT) {
            notes.duplicates.add(new BadInputException(tokens.position(), "duplicate field \"" + key + "\""));
        }
    }

    /** As kubectl merges: the first of several sources wins, and wins too over a key that stands before the merge. */
    private void merge(Object source, Fields.Builder into) {
        List<?> sources = source instanceof List<?> list ? list : List.of(source);
        for (int i = sources.size() - 1; i >= 0; i--) {
            if (!(sources.get(i) instanceof Fields fields)) {
                throw tokens.error("a merge key takes a mapping, or a list of them");
            }
            into.putAll(fields);
        }
    }

    private static Fields withoutNulls(Fields fields) {
        Fields.Builder kept = Fields.builder();
        fields.forEach((key, value) -> kept.put(key, Fields.NULL.equals(value) ? null : value));
        return kept.build();
    }
}
