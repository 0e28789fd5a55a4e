package io.towtank.core.manifest.reader;

import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.io.SerializedString;
import java.util.HexFormat;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The characters beyond ASCII's own controls that drive a terminal, reorder text or hide in it: DEL, the C1 controls,
 * Unicode's format characters, and its separators of lines. No output holds them raw.
 */
public final class Controls {
    private static final int DELETE = 0x7f;

    /** For a JSON generator of bytes, which by itself escapes every character beyond 16 bits. */
    public static final CharacterEscapes JSON_ESCAPES = new JsonEscapes();

    private Controls() {}

    public static boolean includes(int codePoint) {
        return codePoint >= DELETE
                && switch (Character.getType(codePoint)) {
                    case Character.CONTROL, Character.FORMAT, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR ->
                        true;
                    default -> false;
                };
    }

    /** The character as JSON and Java escape it. */
    public static String escape(int codePoint) {
        StringBuilder escape = new StringBuilder();
        for (char unit : Character.toChars(codePoint)) {
            escape.append("\\u").append(HexFormat.of().toHexDigits(unit));
        }
        return escape.toString();
    }

    static String replace(String text, IntFunction<String> escape) {
        StringBuilder safe = new StringBuilder();
        int copied = 0;
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) >= DELETE && includes(text.codePointAt(i))) {
                safe.append(text, copied, i).append(escape.apply(text.codePointAt(i)));
                copied = text.offsetByCodePoints(i, 1);
            }
        }
        return copied == 0 ? text : safe.append(text, copied, text.length()).toString();
    }

    private static final class JsonEscapes extends CharacterEscapes {
        private static final long serialVersionUID = 1;

        private final int[] ascii = standardAsciiEscapesForJSON();

        JsonEscapes() {
            ascii[DELETE] = ESCAPE_STANDARD;
        }

        @Override
        public int[] getEscapeCodesForAscii() {
            return ascii;
        }

        @Override
        public @Nullable SerializableString getEscapeSequence(int character) {
            return includes(character) ? new SerializedString(escape(character)) : null;
        }
    }
}
