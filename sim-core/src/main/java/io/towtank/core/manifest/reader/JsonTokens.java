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

/** Jackson's tokens, of any number of JSON values in a row. */
final class JsonTokens implements Tokens {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            // An interned key equals a string literal by identity, which makes lookups fast.
            .enable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .build();

    private final JsonParser parser;
    private final Position start;
    private Object scalar = Fields.NULL;
    private @Nullable JsonLocation tokenLocation;

    JsonTokens(Reader text, Position start) throws IOException {
        this.parser = FACTORY.createParser(text);
        this.start = start;
    }

    @Override
    public Token next() throws IOException {
        try {
            tokenLocation = null;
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
            JsonLocation at = e.getLocation() == null ? parser.currentLocation() : e.getLocation();
            throw new BadInputException(
                    new Position(origin(), start.line() + at.getLineNr() - 1, Math.max(1, at.getColumnNr())),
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

    /** Jackson's message without its advice to programmers. It never quotes the text, which may be confidential. */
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
        return start.file();
    }

    @Override
    public int line() {
        return start.line() + location().getLineNr() - 1;
    }

    @Override
    public int column() {
        return location().getColumnNr();
    }

    private JsonLocation location() {
        if (tokenLocation == null) {
            tokenLocation = parser.currentTokenLocation();
        }
        return tokenLocation;
    }
}
