package io.towtank.scenarios.operator;

/** What can befall an operator at one of its calls. */
public enum Fault {
    /** A write that names a {@code resourceVersion} gets 409, as if another had come first. */
    CONFLICT,
    /** A call gets 429, as when the client's own retries are spent. */
    TOO_MANY_REQUESTS,
    /** A call gets 500, as when the client's own retries are spent. */
    SERVER_ERROR,
    /** Just before a write, all watches lose their connections. They resume where they were. */
    DROPPED_WATCH,
    /** Just before a write, all watches end with 410. Informers list again, and miss the steps between. */
    EXPIRED_WATCH,
    /** The operator is killed just before a write, and starts again after the {@code podStartup} latency. */
    RESTART
}
