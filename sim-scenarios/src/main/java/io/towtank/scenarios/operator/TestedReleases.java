package io.towtank.scenarios.operator;

import io.towtank.core.manifest.reader.JarVersion;
import java.util.List;

/**
 * Refuses other releases of the libraries whose {@link Internals} are replaced. In another release a timer might be left
 * on the wall clock, and nothing would show it.
 */
final class TestedReleases {
    /** Holds for each class that has passed, since a look-up on the class path costs a good part of a run. */
    private static final ClassValue<Boolean> CHECKED = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> program) {
            check(TestedReleases.class.getClassLoader(), SdkProgram.class.isAssignableFrom(program));
            return true;
        }
    };

    private TestedReleases() {}

    static void check(OperatorProgram program) {
        CHECKED.get(program.getClass());
    }

    static void check(ClassLoader loader, boolean usesSdk) {
        for (String artifact : List.of("kubernetes-client-api", "kubernetes-client")) {
            require(JarVersion.of("io.fabric8", artifact, loader), "7.9", "kubernetes-client-bom");
        }
        if (usesSdk) {
            require(
                    JarVersion.of("io.javaoperatorsdk", "operator-framework-core", loader),
                    "5.3",
                    "operator-framework-bom");
        }
    }

    private static void require(JarVersion found, String release, String bom) {
        if (!found.version().isEmpty() && !found.version().startsWith(release + ".")) {
            throw new IllegalStateException("an operator runs in virtual time only with " + found.artifact() + " "
                    + release + ", but the class path has " + found + "; import " + found.group() + ":" + bom
                    + " in a version " + release + ".x, or test the operator against the served API");
        }
    }
}
