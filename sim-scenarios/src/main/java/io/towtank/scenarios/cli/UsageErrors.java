package io.towtank.scenarios.cli;

import io.towtank.core.text.Words;
import io.towtank.scenarios.report.format.Style;
import io.towtank.scenarios.script.Bundle;
import java.io.File;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.Locale;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Reports a usage error briefly, without the whole help text. */
final class UsageErrors {
    private UsageErrors() {}

    static int refuse(ParameterException problem, String[] args) {
        CommandLine command = problem.getCommandLine();
        PrintWriter err = command.getErr();
        if (args.length == 0) {
            command.usage(err, Ansi.OFF);
        } else {
            err.println("towtank: " + Style.safe(cause(problem)));
            err.println("See " + command.getCommandSpec().qualifiedName() + " --help.");
        }
        return Exit.BAD_INPUT;
    }

    private static String cause(ParameterException problem) {
        CommandLine command = problem.getCommandLine();
        if (problem instanceof UnmatchedArgumentException unmatched) {
            String word = unmatched.getUnmatched().get(0);
            if (unmatched.isUnknownOption()) {
                return Words.unknown(
                        "option", word, command.getCommandSpec().optionsMap().keySet());
            }
            if (command.getSubcommands().isEmpty()) {
                return "one argument too many: \"" + word + "\"";
            }
            return new File(word).exists() || Bundle.text(word).isPresent()
                    ? "a command comes first, as in: towtank run " + word
                    : Words.unknown("command", word, command.getSubcommands().keySet());
        }
        ArgSpec argument = problem.getArgSpec();
        if (argument != null && argument.type().isEnum() && problem.getValue() != null) {
            return Words.unknown(
                    argument.paramLabel().toLowerCase(Locale.ROOT),
                    problem.getValue(),
                    Arrays.stream(argument.type().getEnumConstants())
                            .map(String::valueOf)
                            .toList());
        }
        if (argument instanceof OptionSpec option && option.paramLabel().equals("N") && problem.getValue() != null) {
            String number = option.type() == double.class ? "a number" : "a whole number";
            return option.longestName() + " takes " + number + ", not \"" + problem.getValue() + "\"";
        }
        return String.valueOf(problem.getMessage());
    }
}
