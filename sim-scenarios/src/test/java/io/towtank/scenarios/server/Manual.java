package io.towtank.scenarios.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** The examples of {@code docs/api-server.md}. */
final class Manual {
    private Manual() {}

    /** The first block in that language which has that text. */
    static String block(String language, String text) throws IOException {
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(Files.readString(Path.of("..", "docs", "api-server.md")))
                .results()
                .map(block -> block.group(1))
                .filter(block -> block.contains(text))
                .findFirst()
                .orElseThrow();
    }
}
