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

/** Builds the values of one YAML document from tokens. It interns them, resolves aliases, and enforces the limits. */
final class ValueBuilder {
    private static final int CHARACTERS_PER_VALUE = 64;
    private static final List<String> IDENTITY = List.of("apiVersion", "kind");

    private final Tokens tokens;
    private final Interner interner;
    private final AliasBudget budget;
    private final Map<String, Anchored> anchors = new HashMap<>();
    private int deepest;

    /** An anchored value, with the number of values and of levels that an alias of it expands to. */
    private record Anchored(Object value, long weight, int height) {}

    /** Counts the values of a whole file: those that are written out, and those that aliases expand to. */
    static final class AliasBudget {
        private long written;
        private long aliased;

        private long total() {
            return written + aliased;
        }
    }

    /** What is collected while one Kubernetes object is read. */
    static class ObjectState {
        final PositionIndex.Writer positions;
        final List<BadInputException> duplicates = new ArrayList<>(0);
        boolean keepsNulls;
        private final List<String> patchFields;
        private long weight;
        private boolean inSpec;

        ObjectState(Position start, List<String> patchFields) {
            this.positions = new PositionIndex.Writer(start);
            this.patchFields = patchFields;
        }

        /** Called at the start of the top-level list {@code items}. Returns whether it has read the elements. */
        boolean readItems(@Nullable Object kindSoFar) throws IOException {
            return false;
        }
    }

    ValueBuilder(Tokens tokens, Interner interner, AliasBudget budget) {
        this.tokens = tokens;
        this.interner = interner;
        this.budget = budget;
    }

    /** Reads a text that has exactly one value, and keeps its nulls. */
    static Object only(Tokens tokens, String format) throws IOException {
        Token first = tokens.next();
        if (first == Token.END_OF_TEXT) {
            throw tokens.error("not valid " + format + ": the text is empty");
        }
        ObjectState state = new ObjectState(tokens.position(), List.of());
        state.keepsNulls = true;
        Object value = new ValueBuilder(tokens, new Interner(), new AliasBudget()).read(first, 0, state);
        if (tokens.next() != Token.END_OF_TEXT) {
            throw tokens.error("not valid " + format + ": more follows after the value");
        }
        return value;
    }

    /** The value that starts with the current token, at that depth of its document. */
    Object read(Token token, int depth, ObjectState state) throws IOException {
        String anchor = tokens.anchor();
        if (token == Token.ALIAS) {
            return alias(anchors.get(anchor), depth, state);
        }
        long weightBefore = budget.total();
        int deepestOutside = deepest;
        deepest = 0;
        budget.written++;
        count(1, depth, state);
        Object value = token == Token.MAP
                ? map(depth, state)
                : token == Token.LIST ? list(depth, state) : scalar(depth, state);
        if (anchor != null) {
            anchors.put(anchor, new Anchored(value, budget.total() - weightBefore, deepest - depth));
        }
        deepest = Math.max(deepest, deepestOutside);
        return value;
    }

    private Object alias(@Nullable Anchored anchored, int depth, ObjectState state) {
        if (anchored == null) {
            throw tokens.error("this alias has no anchor that ends before it; if it is text, put it in quotes");
        }
        budget.aliased += anchored.weight();
        if (budget.aliased > Limits.ALIASED_VALUES + Limits.ALIAS_RATIO * budget.written) {
            throw tokens.error("aliases expand to more than the limit of " + Limits.ALIASED_VALUES + " values, plus "
                    + Limits.ALIAS_RATIO + " for each that is written out");
        }
        count(anchored.weight(), depth + anchored.height(), state);
        return anchored.value();
    }

    private void count(long weight, int depth, ObjectState state) {
        deepest = Math.max(deepest, depth);
        state.weight += weight;
        if (depth > Limits.NESTING) {
            throw tokens.error("this is nested deeper than the limit of " + Limits.NESTING + " levels");
        }
        if (state.weight > Limits.VALUES_OF_AN_OBJECT) {
            throw tokens.error("this object has more than the limit of " + Limits.VALUES_OF_AN_OBJECT + " values");
        }
    }

    private Object scalar(int depth, ObjectState state) {
        Object value = tokens.scalar();
        if (value instanceof String text) {
            budget.written += text.length() / CHARACTERS_PER_VALUE;
            Position block = tokens.blockStart();
            if (block != null) {
                state.positions.mark(depth + 1, PositionIndex.BLOCK_TEXT.hashCode(), block.line(), block.column());
            }
        }
        return interner.intern(value);
    }

    private Object list(int depth, ObjectState state) throws IOException {
        List<Object> elements = new ArrayList<>();
        for (Token token = tokens.next(); token != Token.END; token = tokens.next()) {
            state.positions.mark(depth + 1, elements.size(), tokens);
            Object element = read(token, depth + 1, state);
            if (state.keepsNulls || !Fields.NULL.equals(element)) {
                elements.add(element);
            }
        }
        return interner.intern(List.copyOf(elements));
    }

    private Fields map(int depth, ObjectState state) throws IOException {
        Fields.Builder builder = Fields.builder();
        List<String> mergedKeys = List.of();
        Object kind = null;
        boolean hasNulls = false;
        for (Token token = tokens.next(); token != Token.END; token = tokens.next()) {
            if (tokens.isMergeKey()) {
                state.positions.mark(depth + 1, 0, tokens);
                merge(read(tokens.next(), depth + 1, state), builder);
                mergedKeys = builder.build().keys();
                hasNulls = true;
                continue;
            }
            String key = key(token, depth, state);
            state.positions.mark(depth + 1, key.hashCode(), tokens);
            int size = builder.size();
            if (builder.put(key, Fields.NULL).size() == size && !mergedKeys.contains(key)) {
                duplicate(key, depth, state);
            } else if (size >= Limits.KEYS_OF_A_MAPPING) {
                throw tokens.error("this mapping has more than the limit of " + Limits.KEYS_OF_A_MAPPING + " keys");
            }
            Token first = tokens.next();
            boolean taken = depth == 0 && first == Token.LIST && key.equals("items") && state.readItems(kind);
            Object value = taken ? List.of() : field(key, first, depth, state);
            builder.put(key, value);
            hasNulls |= Fields.NULL.equals(value);
            kind = key.equals("kind") ? value : kind;
        }
        Fields fields = hasNulls && !state.keepsNulls ? withoutNulls(builder.build()) : builder.build();
        return interner.intern(fields);
    }

    private Object field(String key, Token first, int depth, ObjectState state) throws IOException {
        state.inSpec = depth == 0 ? key.equals("spec") : state.inSpec;
        boolean outside = state.keepsNulls;
        state.keepsNulls |= depth == 1 && state.inSpec && state.patchFields.contains(key);
        Object value = read(first, depth + 1, state);
        state.keepsNulls = outside;
        return value;
    }

    private String key(Token token, int depth, ObjectState state) throws IOException {
        Object key = token == Token.SCALAR || token == Token.ALIAS ? read(token, depth + 1, state) : Fields.NULL;
        if (key instanceof Fields || key instanceof List || Fields.NULL.equals(key)) {
            throw tokens.error("a key must be a string");
        }
        return key.toString();
    }

    private void duplicate(String key, int depth, ObjectState state) {
        if (depth == 0 && IDENTITY.contains(key)) {
            throw tokens.error("a second \"" + key + "\" in one document; put a line with --- between two objects");
        }
        if (state.duplicates.size() < Limits.WARNINGS_OF_AN_OBJECT) {
            state.duplicates.add(new BadInputException(tokens.position(), "duplicate field \"" + key + "\""));
        }
    }

    /** As in kubectl, the first of several sources wins, and it also overrides keys written before the merge key. */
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
