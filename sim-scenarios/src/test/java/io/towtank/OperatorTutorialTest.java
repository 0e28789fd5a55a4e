package io.towtank;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the tutorial: its test passes, fails in a hunt, and passes again with the fix. */
class OperatorTutorialTest {
    private static final Path PAGE = Docs.page("tutorial-operator.md");

    @TempDir
    Path folder;

    private static String side(String diff, String mark) {
        return diff.lines()
                .filter(line -> line.startsWith(mark))
                .map(line -> line.substring(1))
                .collect(Collectors.joining("\n"));
    }

    private List<Throwable> failuresAfter(int edits) throws Exception {
        List<String> sources = Docs.blocks(PAGE, "java");
        for (String diff : Docs.blocks(PAGE, "diff").subList(0, edits)) {
            assertThat(String.join("", sources)).containsOnlyOnce(side(diff, "-"));
            sources = sources.stream()
                    .map(source -> source.replace(side(diff, "-"), side(diff, "+")))
                    .toList();
        }
        try (URLClassLoader loader = JavaExamples.compile(sources, folder)) {
            return JavaExamples.failures(loader.loadClass("MigrationTest"));
        }
    }

    @Test
    void plainSeedsMissTheRace() throws Exception {
        assertThat(failuresAfter(0)).isEmpty();
    }

    @Test
    void aHuntFindsItAndSaysWhy() throws Exception {
        assertThat(failuresAfter(1))
                .first()
                .extracting(Throwable::getMessage)
                .asString()
                .containsSubsequence(Docs.shownParts(Docs.blocks(PAGE, "text").get(0)));
    }

    @Test
    void theFixHolds() throws Exception {
        assertThat(failuresAfter(2)).isEmpty();
    }

    @Test
    void theReadmeQuotesTheTest() throws IOException {
        assertThat(Docs.blocks(PAGE, "java").get(1))
                .contains(Docs.blocks(Docs.README, "java").get(1));
    }

    @Test
    void thePomHasTheVersionsOfTheBuild() throws IOException {
        String build = Files.readString(Path.of("..", "pom.xml"))
                .replaceAll("\\s", "")
                .replace("junit-bom", "junit-jupiter")
                .replaceFirst("(?s)<fabric8.version>(.*?)<(.*?)\\$\\{fabric8.version}", "$2$1");

        assertThat(Docs.find(PAGE, "<artifactId>[\\w-]+</artifactId><version>[\\d.]+</version>"))
                .hasSizeGreaterThan(5)
                .filteredOn(artifact -> !artifact.group().contains("sim-scenarios"))
                .allSatisfy(artifact -> assertThat(build).contains(artifact.group()));
    }
}
