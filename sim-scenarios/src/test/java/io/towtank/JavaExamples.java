package io.towtank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Events;

/** Compiles and runs the whole classes that the manual prints. */
final class JavaExamples {
    private static final Pattern CLASS = Pattern.compile("(?m)^class (\\w+) ");

    private JavaExamples() {}

    static String className(String source) {
        return CLASS.matcher(source).results().findFirst().orElseThrow().group(1);
    }

    static URLClassLoader compile(List<String> sources, Path folder) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("-proc:none", "-cp", System.getProperty("java.class.path")));
        for (String source : sources) {
            arguments.add(Files.writeString(folder.resolve(className(source) + ".java"), source)
                    .toString());
        }
        ByteArrayOutputStream complaints = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler().run(null, null, complaints, arguments.toArray(String[]::new));
        assertThat(status).as(complaints.toString(StandardCharsets.UTF_8)).isZero();
        return new URLClassLoader(new URL[] {folder.toUri().toURL()}, JavaExamples.class.getClassLoader());
    }

    /** Runs a test class, of which some test must pass, and gives the failures of the others. */
    static List<Throwable> failures(Class<?> test) {
        Events tests = EngineTestKit.engine("junit-jupiter")
                .selectors(selectClass(test))
                .execute()
                .testEvents();

        assertThat(tests.succeeded().count()).isPositive();
        return tests.executions().failed().stream()
                .map(run -> run.getTerminationInfo()
                        .getExecutionResult()
                        .getThrowable()
                        .orElseThrow())
                .toList();
    }
}
