package io.towtank.scenarios.cli;

import io.towtank.scenarios.report.Answer;
import java.io.IOException;
import java.util.Locale;
import picocli.CommandLine.Option;

/** The forms in which a command with a verdict prints its answer. */
final class AnswerOptions {
    enum Format {
        TEXT,
        JSON,
        MARKDOWN,
        JUNIT;

        /** As the help and the shell's completion offer it. */
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "text (the default), json, markdown, or junit.")
    Format format = Format.TEXT;

    boolean isJson() {
        return format == Format.JSON;
    }

    /** Returns the exit status. */
    int print(Answer answer, Terminal terminal, boolean all) throws IOException {
        terminal.print(
                switch (format) {
                    case TEXT -> answer.toText(terminal.text(all));
                    case JSON -> answer.toJson() + "\n";
                    case MARKDOWN -> answer.toMarkdown();
                    case JUNIT -> answer.toJUnitXml();
                });
        return Exit.of(answer.conclusion());
    }
}
