package io.towtank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.report.Report;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Events;

/** Compiles and runs the tests that the manual prints, as they are printed, and follows its links. */
class JavaExamplesTest {
    private static final Path ROOT = Path.of("..");

    private static List<MatchResult> find(String pattern, Path page) throws IOException {
        return Pattern.compile(pattern, Pattern.DOTALL)
                .matcher(Files.readString(page))
                .results()
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"README.md", "docs/testing.md"})
    void everyExamplePasses(String page, @TempDir Path folder) throws Exception {
        List<MatchResult> examples = find("```java\n(.*?\nclass (\\w+) .*?)```", ROOT.resolve(page));
        List<String> arguments = new ArrayList<>(List.of("-proc:none", "-cp", System.getProperty("java.class.path")));
        for (MatchResult example : examples) {
            arguments.add(Files.writeString(folder.resolve(example.group(2) + ".java"), example.group(1))
                    .toString());
        }
        ByteArrayOutputStream complaints = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler().run(null, null, complaints, arguments.toArray(String[]::new));
        assertThat(status).as(complaints.toString(StandardCharsets.UTF_8)).isZero();

        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            for (MatchResult example : examples) {
                Events tests = EngineTestKit.engine("junit-jupiter")
                        .selectors(selectClass(loader.loadClass(example.group(2))))
                        .execute()
                        .testEvents();
                assertThat(tests.failed().list()).isEmpty();
                assertThat(tests.succeeded().count()).isPositive();
            }
        }
    }

    @Test
    void theReadmeShowsWhatTheRacePrints() throws IOException {
        String shown =
                find("```text\n(.*?)```", ROOT.resolve("README.md")).get(0).group(1);

        assertThat(Report.of(Scenario.bundled("max-pods-static-pod-race").play())
                        .toText())
                .contains(shown);
    }

    @Test
    void everyLinkLeadsToAFile() throws IOException {
        try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            for (Path page : Stream.concat(Stream.of(ROOT.resolve("README.md")), docs)
                    .filter(file -> file.toString().endsWith(".md"))
                    .toList()) {
                for (MatchResult link : find("\\]\\((?!https?:)([\\w./-]+)[#)]", page)) {
                    assertThat(page.resolveSibling(link.group(1)))
                            .as("a link in %s", page)
                            .exists();
                }
            }
        }
    }
}
