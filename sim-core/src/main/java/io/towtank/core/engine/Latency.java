package io.towtank.core.engine;

/** A delay that a {@link Timing} can set by name. */
public final class Latency {
    private final String name;
    private final Range realistic;
    private final String description;

    private Latency(String name, Range realistic, String description) {
        this.description = description;
        this.name = name;
        this.realistic = realistic;
    }

    /** A latency for a component of your own. To a {@link Timing}, two of one name are the same. */
    public static Latency of(String name, Range realistic) {
        return new Latency(name, realistic, "");
    }

    /** A copy with a sentence for editors. */
    public Latency describedAs(String sentence) {
        return new Latency(name, realistic, sentence);
    }

    public String description() {
        return description;
    }

    public String name() {
        return name;
    }

    public Range realistic() {
        return realistic;
    }

    @Override
    public String toString() {
        return name;
    }
}
