package io.towtank.scenarios.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.Docs;
import io.towtank.scenarios.report.format.Style;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the commands whose output the manual shows. There {@code [...]} stands for what is left out. */
class TranscriptsTest {
    static List<Arguments> transcripts() throws IOException {
        List<Arguments> all = new ArrayList<>();
        for (Path page : Docs.pages()) {
            for (String block : Docs.blocks(page, "console")) {
                String[] commandAndOutput =
                        block.substring("$ towtank ".length()).split("\n", 2);
                all.add(Arguments.of(commandAndOutput[0], commandAndOutput[1]));
            }
        }
        return all;
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("transcripts")
    void theCommandPrintsWhatIsShown(String command, String withProgressBar, @TempDir Path folder) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        String[] words = Stream.of(command.split(" "))
                .map(word -> word.endsWith(".yaml") ? folder.resolve(word).toString() : word)
                .toArray(String[]::new);

        Towtank.run(
                new Terminal(InputStream.nullInputStream(), out, new PrintStream(out, true, UTF_8), Style.PLAIN, false),
                words);

        assertThat(out.toString(UTF_8).replace(folder + File.separator, ""))
                .containsSubsequence(withProgressBar.split("\\[\\.\\.\\.]\n?"));
    }
}
