package io.towtank.scenarios.report;

import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.TextOption;
import io.towtank.scenarios.report.format.JUnitXml;
import io.towtank.scenarios.report.format.Markdown;
import io.towtank.scenarios.report.format.Summary;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** What a question to a cluster gives, in each of the forms that the command prints. Only Towtank implements it. */
public interface Answer {
    Conclusion conclusion();

    /** What the command prints. */
    String toText(TextOption... options);

    /** What the command prints with {@code -o json}: one line, without its line break. */
    String toJson();

    Summary summary();

    /** What the command prints with {@code -o markdown}: short enough for a comment on a pull request. */
    default String toMarkdown() {
        return Markdown.of(summary());
    }

    /** Writes what {@code --report} does: one page that needs no network, whole or not at all. */
    default void writeHtml(Path file) throws IOException {
        SummaryPage.write(summary(), file);
    }

    /** What the command prints with {@code -o junit}. */
    default String toJUnitXml() {
        return JUnitXml.of(List.of(summary()));
    }
}
