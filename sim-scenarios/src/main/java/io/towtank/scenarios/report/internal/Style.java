package io.towtank.scenarios.report.internal;

import io.towtank.scenarios.TextOption;
import java.util.HexFormat;
import java.util.List;

/** How text is shown. Whatever passes through it has lost its power over a terminal. */
public enum Style {
    PLAIN,
    /** With ANSI colours. */
    COLOUR;

    public static Style of(TextOption... options) {
        return List.of(options).contains(TextOption.COLOUR) ? COLOUR : PLAIN;
    }

    /** The text with each control character, and each mark that reorders text, written as an escape. */
    public static String safe(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '\n') {
                safe.append("\\n");
            } else if (Character.isISOControl(c) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069)) {
                safe.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                safe.append(c);
            }
        }
        return safe.toString();
    }

    public String bold(String text) {
        return paint("1", text);
    }

    public String faint(String text) {
        return paint("2", text);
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
