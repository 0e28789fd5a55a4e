package io.towtank.scenarios.cli;

import io.towtank.scenarios.support.Packaged;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Parameters;

@Command(
        name = "completion",
        description = "Print the script that makes a shell complete this command.",
        footerHeading = Towtank.EXAMPLES,
        footer = {
            "  # In ~/.bashrc",
            "  source <(towtank completion bash)",
            "  # In ~/.zshrc",
            "  source <(towtank completion zsh)"
        })
final class CompletionCommand implements Callable<Integer> {
    enum Shell {
        BASH,
        ZSH;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Parameters(paramLabel = "SHELL", description = "bash or zsh.")
    Shell shell = Shell.BASH;

    private final Terminal terminal;
    private final Supplier<CommandLine> whole;

    CompletionCommand(Terminal terminal, Supplier<CommandLine> whole) {
        this.terminal = terminal;
        this.whole = whole;
    }

    /** picocli offers either words or files for an argument, and a FILE takes both; so our scripts add the files. */
    @Override
    public Integer call() throws IOException {
        CommandLine command = whole.get();
        List<CommandSpec> commands = command.getSubcommands().values().stream()
                .map(CommandLine::getCommandSpec)
                .toList();
        String places = Packaged.text(CompletionCommand.class, "completion.sh")
                .replace("@FILE_OPTIONS@", options(commands, CompletionCommand::takesFile))
                .replace(
                        "@VALUE_OPTIONS@",
                        options(commands, option -> option.arity().max() > 0 && !takesFile(option)))
                .replace(
                        "@FILE_COMMANDS@",
                        pattern(commands.stream()
                                .filter(each ->
                                        each.positionalParameters().stream().anyMatch(CompletionCommand::takesFile))
                                .map(CommandSpec::name)));
        terminal.print(functions(command) + places + Packaged.text(CompletionCommand.class, "completion." + shell));
        return Exit.HELD;
    }

    /** Keeps only the functions of picocli's script: its preamble would change the user's zsh options and aliases. */
    private static String functions(CommandLine command) {
        String script = AutoComplete.bash("towtank", command);
        return script.substring(script.indexOf("\nfunction ") + 1, script.lastIndexOf("\n}\n")) + "\n}\n\n";
    }

    private static boolean takesFile(ArgSpec argument) {
        return argument.paramLabel().matches("FILE|JAR|OUT.*");
    }

    private static String options(List<CommandSpec> commands, Predicate<OptionSpec> wanted) {
        return pattern(commands.stream()
                .flatMap(each -> each.options().stream())
                .filter(wanted)
                .flatMap(option -> Arrays.stream(option.names())));
    }

    private static String pattern(Stream<String> words) {
        return words.distinct().collect(Collectors.joining("|"));
    }
}
