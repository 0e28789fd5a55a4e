package io.towtank.scenarios.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.Docs;
import io.towtank.Programs;
import io.towtank.scenarios.report.format.Style;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the commands whose output the manual shows, page by page, in a copy of {@code examples/}. */
class TranscriptsTest {
    @TempDir
    Path folder;

    @BeforeEach
    void copyTheExamples() throws IOException {
        try (Stream<Path> files = Files.walk(Docs.EXAMPLES)) {
            for (Path file : files.skip(1).toList()) {
                Files.copy(file, folder.resolve(Docs.EXAMPLES.relativize(file)));
            }
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("io.towtank.Docs#pages")
    void eachCommandPrintsWhatIsShown(Path page) throws Exception {
        for (String block : Docs.blocks(page, "console")) {
            for (String transcript : block.substring("$ ".length()).split("(?m)^\\$ ", -1)) {
                String[] commandAndOutput = transcript.split("\n", 2);
                String command = commandAndOutput[0];
                if (command.startsWith("helm ")) {
                    helm(command);
                } else {
                    assertThat(towtank(command)).as(command).containsSubsequence(Docs.shownParts(commandAndOutput[1]));
                }
            }
        }
    }

    @Test
    void theHelmTutorialShowsItsFileOfNodes() throws IOException {
        assertThat(folder.resolve("nodes.yaml")).hasContent(Docs.block("tutorial-helm.md", "yaml", "nodeGroups"));
    }

    private void helm(String command) throws IOException, InterruptedException {
        String[] callAndFile = command.split(" > ", 2);
        List<String> words = new ArrayList<>(List.of(callAndFile[0].split(" ", -1)));
        words.set(0, Programs.find("helm").toString());
        Process helm = new ProcessBuilder(words)
                .directory(folder.toFile())
                .redirectOutput(folder.resolve(callAndFile[1]).toFile())
                .start();

        String complaints = new String(helm.getErrorStream().readAllBytes(), UTF_8);
        assertThat(helm.waitFor()).as(complaints).isZero();
    }

    private String towtank(String command) {
        assertThat(command).startsWith("towtank ");
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        String[] words = Stream.of(command.split(" "))
                .skip(1)
                .map(word -> word.endsWith(".yaml") ? folder.resolve(word).toString() : word)
                .toArray(String[]::new);

        Towtank.run(
                new Terminal(InputStream.nullInputStream(), out, new PrintStream(out, true, UTF_8), Style.PLAIN, false),
                words);

        return out.toString(UTF_8).replace(folder + File.separator, "");
    }
}
