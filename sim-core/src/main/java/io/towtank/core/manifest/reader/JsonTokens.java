package io.towtank.core.manifest.reader;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonEOFException;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Position;
import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/** JSON values in a row, with or without {@code ---} between them. */
final class JsonTokens implements Tokens {
    private final JsonParser parser;
    private final String origin;
    private Object scalar = Fields.NULL;
    private @Nullable JsonLocation tokenPlace;
    private boolean malformed;

    JsonTokens(Reader text, String origin) throws IOException {
        // A factory of its own, whose table of names goes when the text is read.
        this.parser = JsonFactory.builder()
                // A key is then the very string that the code asks for, and the two compare at once.
                .enable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
                .build()
                .createParser(new WithoutSeparators(text));
        this.origin = origin;
    }

    /** Whether the text proved not to be JSON. */
    boolean isMalformed() {
        return malformed;
    }

    @Override
    public Token next() throws IOException {
        try {
            tokenPlace = null;
            JsonToken token = parser.nextToken();
            if (token == null) {
                return Token.END_OF_TEXT;
            }
            if (token.isStructStart()) {
                return token == JsonToken.START_OBJECT ? Token.MAP : Token.LIST;
            }
            if (token.isStructEnd()) {
                return Token.END;
            }
            if (token == JsonToken.FIELD_NAME || token == JsonToken.VALUE_STRING) {
                scalar = parser.getText();
            } else if (token.isNumeric()) {
                scalar = number(token);
            } else {
                scalar = token == JsonToken.VALUE_NULL ? Fields.NULL : token == JsonToken.VALUE_TRUE;
            }
            return Token.SCALAR;
        } catch (JsonProcessingException e) {
            malformed = true;
            JsonLocation place = e.getLocation() == null ? parser.currentLocation() : e.getLocation();
            throw new BadInputException(
                    new Position(origin, place.getLineNr(), Math.max(1, place.getColumnNr())),
                    "not valid JSON: " + cause(e));
        }
    }

    private Object number(JsonToken token) throws IOException {
        if (token == JsonToken.VALUE_NUMBER_INT && parser.getNumberType() != JsonParser.NumberType.BIG_INTEGER) {
            return parser.getLongValue();
        }
        try {
            return Scalars.number(parser.getDoubleValue());
        } catch (BadInputException problem) {
            throw problem.at(position());
        }
    }

    /** Jackson's message without its advice to programmers, and without a word of the text, which may be a secret. */
    private static String cause(JsonProcessingException e) {
        String message = String.valueOf(e.getOriginalMessage());
        if (e instanceof JsonEOFException || message.contains("end-of-input")) {
            return "the text ends in the middle of a value; was the file cut off?";
        }
        return message.contains(" token '")
                ? "expected a value; a string needs double quotes"
                : message.replaceFirst("(?s)(: enable `| \\(for \\w+ starting| \\(not recognized|, from `).*", "");
    }

    @Override
    public Object scalar() {
        return scalar;
    }

    @Override
    public String origin() {
        return origin;
    }

    @Override
    public int line() {
        return place().getLineNr();
    }

    @Override
    public int column() {
        return place().getColumnNr();
    }

    private JsonLocation place() {
        if (tokenPlace == null) {
            tokenPlace = parser.currentTokenLocation();
        }
        return tokenPlace;
    }

    /** Turns {@code ---} at the start of a line, which cannot be part of JSON, into spaces. */
    private static final class WithoutSeparators extends Reader {
        private static final int DASHES = 3;

        private final Reader text;
        private char previous = '\n';

        WithoutSeparators(Reader text) {
            this.text = text;
        }

        @Override
        public int read(char[] buffer, int offset, int length) throws IOException {
            int end = offset + text.read(buffer, offset, Math.max(1, length - DASHES));
            char before = previous;
            for (int i = offset; i < end; i++) {
                if (buffer[i] == '-' && before == '\n') {
                    while (end < Math.min(i + DASHES, offset + length) && text.read(buffer, end, 1) > 0) {
                        end++;
                    }
                    if (i + DASHES <= end && buffer[i + 1] == '-' && buffer[i + 2] == '-') {
                        buffer[i] = ' ';
                        buffer[i + 1] = ' ';
                        buffer[i + 2] = ' ';
                    }
                }
                before = buffer[i];
            }
            previous = before;
            return end - offset;
        }

        @Override
        public void close() {
            // The text belongs to the caller, who may read it again as YAML.
        }
    }
}
