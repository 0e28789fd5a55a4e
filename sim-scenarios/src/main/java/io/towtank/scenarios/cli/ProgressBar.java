package io.towtank.scenarios.cli;

import io.towtank.scenarios.report.format.Style;
import java.time.Duration;
import java.util.function.Supplier;

/** One line on the standard error that shows how far a long task has come. A short task, or a pipe, never sees it. */
final class ProgressBar implements AutoCloseable {
    private static final Duration QUIET = Duration.ofMillis(1500);
    private static final long REDRAW = Duration.ofMillis(100).toNanos();
    private static final int WIDTH = 24;
    private static final String CLEAR_LINE = "\r\033[K";

    private final Terminal terminal;
    private long nextDraw;
    private int draws;

    ProgressBar(Terminal terminal) {
        this(terminal, QUIET);
    }

    ProgressBar(Terminal terminal, Duration quiet) {
        this.terminal = terminal;
        this.nextDraw = System.nanoTime() + quiet.toNanos();
    }

    /** Takes the share that is done, or a negative number when that is unknown. Any thread may call it, and often. */
    synchronized void update(double share, Supplier<String> label) {
        long now = System.nanoTime();
        if (!terminal.showsProgress() || now - nextDraw < 0) {
            return;
        }
        nextDraw = now + REDRAW;
        draws++;
        int done = (int) (Math.min(1, share) * WIDTH);
        String bar = share < 0 ? " ".repeat(draws % WIDTH) + "#" : "#".repeat(done);
        terminal.err()
                .print(CLEAR_LINE + "[" + bar + " ".repeat(WIDTH - bar.length()) + "] " + Style.safe(label.get()));
        terminal.err().flush();
    }

    @Override
    public synchronized void close() {
        if (draws > 0) {
            terminal.err().print(CLEAR_LINE);
            terminal.err().flush();
        }
    }
}
