package io.towtank.core.text;

public final class Slf4j {
    private static final boolean HAS_PROVIDER =
            Slf4j.class.getResource("/META-INF/services/org.slf4j.spi.SLF4JServiceProvider") != null;

    private Slf4j() {}

    /** Some libraries log through SLF4J, which would otherwise complain that the class path has no logger. */
    public static void quietWithoutProvider() {
        if (!HAS_PROVIDER) {
            System.getProperties().putIfAbsent("slf4j.internal.verbosity", "ERROR");
        }
    }
}
