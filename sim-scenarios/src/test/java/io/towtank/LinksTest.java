package io.towtank;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Follows the links of the manual that stay within the repository. */
class LinksTest {
    /** The anchors that GitHub gives to a page's headings. */
    private static List<String> anchors(Path page) throws IOException {
        return Files.readString(page)
                .replaceAll("(?s)```.*?```", "")
                .lines()
                .filter(line -> line.startsWith("#"))
                .map(heading -> heading.replaceAll("[^\\w -]", "")
                        .strip()
                        .replace(' ', '-')
                        .toLowerCase(Locale.ROOT))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("io.towtank.Docs#pages")
    void everyLinkLeadsToAFileAndToItsHeading(Path page) throws IOException {
        for (MatchResult link : Docs.find(page, "]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)")) {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));

            assertThat(target).as("a link in %s", page).exists();
            if (link.group(2) != null) {
                assertThat(anchors(target))
                        .as("the headings of %s, for a link in %s", target, page)
                        .containsOnlyOnce(link.group(2));
            }
        }
    }
}
