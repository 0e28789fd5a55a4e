package io.towtank.scenarios.support;

/** Towtank's own release. A manifest would not do: users repackage the library. */
public final class Version {
    public static final String CURRENT = "2.0.0";

    private Version() {}
}
