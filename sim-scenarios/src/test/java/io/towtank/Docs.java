package io.towtank;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the README and the pages under {@code docs/}, for the tests of their examples. */
public final class Docs {
    public static final Path README = Path.of("..", "README.md");
    public static final Path EXAMPLES = Path.of("..", "examples");
    /** The examples of the first release, which must keep working. */
    public static final Path FIRST_MANUAL = Path.of("src/test/resources/promised/v1/manual.md");

    private static final Path FOLDER = Path.of("..", "docs");

    private Docs() {}

    public static Path page(String name) {
        return FOLDER.resolve(name);
    }

    public static List<Path> pages() throws IOException {
        try (Stream<Path> files = Files.list(FOLDER)) {
            return Stream.concat(
                            Stream.of(README),
                            files.filter(file -> file.toString().endsWith(".md"))
                                    .sorted())
                    .toList();
        }
    }

    public static List<MatchResult> find(Path page, String pattern) throws IOException {
        return Pattern.compile(pattern)
                .matcher(Files.readString(page))
                .results()
                .toList();
    }

    public static List<String> blocks(Path page, String language) throws IOException {
        return find(page, "(?s)```" + language + "\n(.*?)```").stream()
                .map(block -> block.group(1))
                .toList();
    }

    /** The pieces of a shown output, between which {@code [...]} stands for what is left out. */
    public static List<String> shownParts(String output) {
        return List.of(output.split("\\[\\.\\.\\.]\n?"));
    }

    /** The first block in that language which has that text. */
    public static String block(String page, String language, String text) throws IOException {
        return blocks(page(page), language).stream()
                .filter(block -> block.contains(text))
                .findFirst()
                .orElseThrow();
    }
}
