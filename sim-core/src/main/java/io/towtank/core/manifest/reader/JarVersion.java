package io.towtank.core.manifest.reader;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;

/**
 * The release of a library on the class path, where the user's build may have put another than Towtank's.
 *
 * @param version empty if the jar does not say
 */
public record JarVersion(String group, String artifact, String version) {
    public static JarVersion of(String group, String artifact, ClassLoader loader) {
        Properties pom = new Properties();
        try (InputStream in =
                loader.getResourceAsStream("META-INF/maven/" + group + "/" + artifact + "/pom.properties")) {
            if (in != null) {
                pom.load(in);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new JarVersion(group, artifact, pom.getProperty("version", ""));
    }

    @Override
    public String toString() {
        return group + ":" + artifact + ":" + version;
    }
}
