package io.towtank.scenarios.report.format;

import io.towtank.core.manifest.reader.Controls;
import io.towtank.scenarios.TextOption;
import java.util.List;
import java.util.stream.Collectors;

/** Colours text, and escapes the characters that could control a terminal. */
public enum Style {
    PLAIN,
    /** With ANSI colours. */
    COLOUR;

    public static Style of(TextOption... options) {
        return List.of(options).contains(TextOption.COLOUR) ? COLOUR : PLAIN;
    }

    /** The text with each control character, and each mark that reorders or hides text, written as an escape. */
    public static String safe(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
            int c = text.codePointAt(i);
            if (c == '\n') {
                safe.append("\\n");
            } else if (c < ' ' || (Controls.includes(c) && !isJoiner(c))) {
                safe.append(Controls.escape(c));
            } else {
                safe.appendCodePoint(c);
            }
        }
        return safe.toString();
    }

    /** As {@link #safe}, but line breaks stay. */
    public static String safeLines(String text) {
        return text.lines().map(Style::safe).collect(Collectors.joining("\n"));
    }

    /** Persian, Indic scripts and emoji are spelt with the two joiners, which move nothing. */
    private static boolean isJoiner(int codePoint) {
        return codePoint == 0x200c || codePoint == 0x200d;
    }

    public String bold(String text) {
        return paint("1", text);
    }

    public String faint(String text) {
        return paint("2", text);
    }

    /** The line that ends a shortened list, or nothing if no row is hidden. */
    public String hiddenRows(int count, String noun) {
        return count <= 0 ? "" : faint("... " + count + " more " + noun + "; --all shows everything") + "\n";
    }

    public String bad(String text) {
        return paint("31", text);
    }

    public String good(String text) {
        return paint("32", text);
    }

    public String warning(String text) {
        return paint("33", text);
    }

    private String paint(String code, String text) {
        return this == COLOUR ? "\033[" + code + "m" + safe(text) + "\033[0m" : safe(text);
    }
}
