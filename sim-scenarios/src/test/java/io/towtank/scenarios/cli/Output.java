package io.towtank.scenarios.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.towtank.scenarios.report.format.Style;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What a run of the command gave. */
record Output(int status, String out, String err) {
    /** Runs the command with the words of that line, each as the function gives it, and that standard input. */
    static Output of(String line, UnaryOperator<String> argument, String input) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                out,
                new PrintStream(err, true, UTF_8),
                Style.PLAIN,
                false);
        int status = Towtank.run(
                terminal, Stream.of(line.split(" ", -1)).map(argument).toArray(String[]::new));
        return new Output(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    Output without(String text) {
        return new Output(status, out.replace(text, ""), err.replace(text, ""));
    }
}
