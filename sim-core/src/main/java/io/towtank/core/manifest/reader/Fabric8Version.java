package io.towtank.core.manifest.reader;

import java.util.List;

/**
 * The release of one of fabric8's jars.
 *
 * @param version empty if the jar does not say
 */
public record Fabric8Version(String artifact, String version) {
    static final String MODEL = "kubernetes-model-core";
    private static final int SUPPORTED = 7;

    /** Throws {@link IllegalStateException} unless the client and the server can work with what the loader has. */
    public static void checkForServing(ClassLoader loader) {
        for (String artifact : List.of("kubernetes-client-api", "kubernetes-httpclient-jdk", MODEL)) {
            Fabric8Version found = of(artifact, loader);
            if (found.major() != SUPPORTED) {
                throw found.unsupported();
            }
        }
    }

    static Fabric8Version of(String artifact, ClassLoader loader) {
        return new Fabric8Version(
                artifact, JarVersion.of("io.fabric8", artifact, loader).version());
    }

    /** The models of later releases are made for Jackson 3, and Jackson 2 would convert them wrongly. */
    void checkForConversion() {
        if (major() > SUPPORTED) {
            throw unsupported();
        }
    }

    private int major() {
        String first = version.split("\\D", 2)[0];
        return first.isEmpty() ? SUPPORTED : Integer.parseInt(first);
    }

    private IllegalStateException unsupported() {
        return new IllegalStateException("Towtank needs fabric8 " + SUPPORTED + ", but the class path has io.fabric8:"
                + artifact + ":" + version + "; import io.fabric8:kubernetes-client-bom in a version " + SUPPORTED
                + ".x, or run `towtank serve` in a process of its own");
    }
}
