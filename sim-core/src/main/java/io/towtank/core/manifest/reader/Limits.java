package io.towtank.core.manifest.reader;

/** The reader's limits. Each is far above real use; docs/manifests.md states them. */
final class Limits {
    static final long FILE_BYTES = 4L << 30;
    static final int OBJECTS_IN_A_FILE = 1_000_000;
    static final int CHARACTERS_OF_AN_OBJECT = 64 << 20;
    static final int VALUES_OF_AN_OBJECT = 2_000_000;
    static final int KEYS_OF_A_MAPPING = 10_000;
    static final int NESTING = 200;

    /** SnakeYAML's time grows with the square of a line's length. The API server takes no object of this size. */
    static final int CHARACTERS_OF_A_YAML_LINE = 2 << 20;

    /** Aliases may stand for this many values in a file, plus {@link #ALIAS_RATIO} for each that is written out. */
    static final int ALIASED_VALUES = 1_000_000;

    static final int ALIAS_RATIO = 100;
    static final int WARNINGS_OF_AN_OBJECT = 20;

    private Limits() {}
}
