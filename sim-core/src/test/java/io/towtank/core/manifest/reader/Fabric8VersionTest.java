package io.towtank.core.manifest.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Fabric8VersionTest {

    @ParameterizedTest
    @ValueSource(strings = {"6.13.5", "8.0.0"})
    void anotherReleaseIsRefusedByName(String version, @TempDir Path jar) throws IOException {
        Path folder = Files.createDirectories(jar.resolve("META-INF/maven/io.fabric8/kubernetes-client-api"));
        Files.writeString(folder.resolve("pom.properties"), "version=" + version);

        try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, null)) {
            assertThatIllegalStateException()
                    .isThrownBy(() -> Fabric8Version.checkForServing(loader))
                    .withMessageContainingAll("needs fabric8 7", "kubernetes-client-api:" + version);
        }
    }

    @Test
    void theModelsOfALaterReleaseAreNotConverted() {
        assertThat(Fabric8Version.of(Fabric8Version.MODEL, getClass().getClassLoader())
                        .version())
                .startsWith("7.");
        assertThatIllegalStateException()
                .isThrownBy(new Fabric8Version(Fabric8Version.MODEL, "8.0.0")::checkForConversion);
    }
}
