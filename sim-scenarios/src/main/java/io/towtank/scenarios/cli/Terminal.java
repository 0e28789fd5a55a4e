package io.towtank.scenarios.cli;

import io.towtank.core.model.BadInputException;
import io.towtank.scenarios.TextOption;
import io.towtank.scenarios.report.format.Style;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The command's three streams. Text is written in UTF-8, whatever the locale.
 *
 * @param style that of the standard output
 * @param showsProgress whether a person watches the standard error
 */
record Terminal(InputStream in, OutputStream out, PrintStream err, Style style, boolean showsProgress) {
    private static final int BUFFER = 1 << 16;

    /** Java cannot tell which of its streams are terminals, so the launcher says. */
    static Terminal ofProcess() {
        String terminals = Objects.equals(System.getenv("TERM"), "dumb") ? "" : System.getProperty("towtank.tty", "");
        boolean colour = terminals.contains("out")
                && Objects.requireNonNullElse(System.getenv("NO_COLOR"), "").isEmpty();
        return new Terminal(
                System.in,
                new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), BUFFER),
                new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8),
                colour ? Style.COLOUR : Style.PLAIN,
                terminals.contains("err"));
    }

    /** The options for text on the standard output, with {@code --all} or without. */
    TextOption[] text(boolean all) {
        return text(all, false);
    }

    TextOption[] text(boolean all, boolean top) {
        return Stream.of(TextOption.values())
                .filter(option -> switch (option) {
                    case ALL -> all;
                    case TOP -> top;
                    case COLOUR -> style == Style.COLOUR;
                })
                .toArray(TextOption[]::new);
    }

    void print(String text) throws IOException {
        out.write(text.getBytes(StandardCharsets.UTF_8));
        out.flush();
    }

    /** Prints the error, and returns its exit status. */
    int printError(Throwable problem) {
        if (problem instanceof IOException && "Broken pipe".equals(problem.getMessage())) {
            // A broken pipe, as with head, is no error.
            return Exit.FAULT;
        }
        describe(problem).lines().forEach(line -> err.println(Style.safe(line)));
        if (problem instanceof BadInputException) {
            return Exit.BAD_INPUT;
        }
        if (!(problem instanceof OutOfMemoryError || problem instanceof IOException)) {
            problem.printStackTrace(err);
        }
        return Exit.FAULT;
    }

    static String describe(Throwable problem) {
        if (problem instanceof BadInputException) {
            return String.valueOf(problem.getMessage());
        }
        if (problem instanceof OutOfMemoryError) {
            return "towtank: out of memory; give it more, as with JAVA_OPTS=-Xmx8g";
        }
        if (problem instanceof IOException) {
            return "towtank: cannot write the output: " + problem.getMessage();
        }
        return "towtank: a fault in the simulator or in a plugin: " + problem;
    }
}
