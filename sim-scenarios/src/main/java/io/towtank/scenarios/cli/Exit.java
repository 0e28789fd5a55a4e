package io.towtank.scenarios.cli;

/** The command's exit statuses. A higher one is worse. */
final class Exit {
    static final int HELD = 0;
    static final int FAILED = 1;
    static final int BAD_INPUT = 2;
    static final int FAULT = 3;

    private Exit() {}
}
