package io.towtank.scenarios.operator;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TestedReleasesTest {
    @ParameterizedTest
    @CsvSource({
        "io.fabric8, kubernetes-client, 7.6.1, 7.9.x",
        "io.fabric8, kubernetes-client-api, 7.90.0, 7.9.x",
        "io.javaoperatorsdk, operator-framework-core, 5.2.0, 5.3.x"
    })
    void anotherReleaseIsNamed(String group, String artifact, String version, String wanted, @TempDir Path jar)
            throws IOException {
        Path folder = Files.createDirectories(jar.resolve("META-INF/maven/" + group + "/" + artifact));
        Files.writeString(folder.resolve("pom.properties"), "version=" + version);

        try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, null)) {
            assertThatIllegalStateException()
                    .isThrownBy(() -> TestedReleases.check(loader, true))
                    .withMessageContainingAll(group + ":" + artifact + ":" + version, wanted);
        }
    }
}
