package io.towtank;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The examples of {@code docs/contributing.md} are quoted from files that other tests run. */
class ContributingTest {
    private static final Path PAGE = Docs.page("contributing.md");
    private static final Pattern QUOTE = Pattern.compile("(?s)]\\((\\.\\./[^)]+)\\).*?```\\w+\n(.*?)```");

    @Test
    void everyExampleStandsInTheFileThatIsLinkedAboveIt() throws IOException {
        String page = Files.readString(PAGE);
        List<MatchResult> quotes = QUOTE.matcher(page).results().toList();

        assertThat(quotes).isNotEmpty().hasSize(page.split("```\\w", -1).length - 1);
        for (MatchResult quote : quotes) {
            assertThat(Files.readString(PAGE.resolveSibling(quote.group(1))))
                    .containsIgnoringWhitespaces(quote.group(2));
        }
    }
}
