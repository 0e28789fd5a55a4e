package io.towtank;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.report.Report;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compiles and runs the tests and programs that the manual prints, as they are printed. */
class JavaExamplesTest {
    /** The README's second block is a line of the operator tutorial, which has its own test. */
    static List<List<String>> examples() throws IOException {
        List<String> readme = Docs.blocks(Docs.README, "java");
        assertThat(readme).hasSize(2);
        return List.of(
                readme.subList(0, 1),
                Docs.blocks(Docs.page("testing.md"), "java"),
                Docs.blocks(Docs.FIRST_MANUAL, "java"));
    }

    @ParameterizedTest(name = "page {index}")
    @MethodSource("examples")
    void everyExamplePasses(List<String> examples, @TempDir Path folder) throws Exception {
        try (URLClassLoader loader = JavaExamples.compile(examples, folder)) {
            for (String example : examples) {
                run(loader.loadClass(JavaExamples.className(example)));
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
        assertThat(JavaExamples.failures(example)).isEmpty();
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
            Docs.find(page, "(?:sim-scenarios:|towtank:|sim-scenarios</artifactId>\\s*<version>)(\\d[\\w.-]*\\w)")
                    .forEach(found -> ours.add(found.group(1)));
        }

        assertThat(ours).containsOnly(version);
        assertThat(Docs.find(Docs.page("compatibility.md"), "built with (\\S+)"))
                .isNotEmpty()
                .allSatisfy(library -> assertThat(pom).contains("version>" + library.group(1) + "<"));
    }
}
