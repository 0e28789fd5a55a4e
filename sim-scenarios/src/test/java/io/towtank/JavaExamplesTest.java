package io.towtank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.report.Report;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Events;

/** Compiles and runs the tests and programs that the manual prints, as they are printed. */
class JavaExamplesTest {
    static List<Path> pages() {
        return List.of(Docs.README, Docs.page("testing.md"), Docs.page("operators.md"));
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyExamplePasses(Path page, @TempDir Path folder) throws Exception {
        List<MatchResult> examples = Docs.find(page, "(?s)```java\n(.*?\nclass (\\w+) .*?)```");
        assertThat(examples).hasSameSizeAs(Docs.blocks(page, "java"));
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
                run(loader.loadClass(example.group(2)));
            }
        }
    }

    /** An example that is no test is a program, which throws if it fails. */
    private static void run(Class<?> example) throws ReflectiveOperationException {
        if (!example.getName().endsWith("Test")) {
            Method main = example.getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) new String[0]);
            return;
        }
        Events tests = EngineTestKit.engine("junit-jupiter")
                .selectors(selectClass(example))
                .execute()
                .testEvents();

        assertThat(tests.failed().list()).isEmpty();
        assertThat(tests.succeeded().count()).isPositive();
    }

    @Test
    void theReadmeShowsWhatTheRacePrints() throws IOException {
        String shown = Docs.blocks(Docs.README, "text").get(0);

        assertThat(Report.of(Scenario.bundled("max-pods-static-pod-race").play())
                        .toText())
                .contains(shown);
    }

    @Test
    void theVersionsInTheManualAreThoseOfTheBuild() throws IOException {
        String pom = Files.readString(Path.of("..", "pom.xml"));
        String version = pom.replaceFirst("(?s).*?<version>(.*?)</version>.*", "$1");
        List<String> ours = new ArrayList<>();
        for (Path page : Docs.pages()) {
            Docs.find(page, "(?:sim-scenarios:|towtank:|<version>)(\\d[\\w.-]*\\w)")
                    .forEach(found -> ours.add(found.group(1)));
        }

        assertThat(ours).containsOnly(version);
        assertThat(Docs.find(Docs.page("compatibility.md"), "built with (\\S+)"))
                .isNotEmpty()
                .allSatisfy(library -> assertThat(pom).contains("version>" + library.group(1) + "<"));
    }
}
