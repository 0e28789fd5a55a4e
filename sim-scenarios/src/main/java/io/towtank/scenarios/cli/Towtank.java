package io.towtank.scenarios.cli;

import io.towtank.core.internal.text.Words;
import io.towtank.scenarios.report.internal.Style;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code towtank} command. */
@Command(
        name = "towtank",
        description = "Plays scenarios on a simulated Kubernetes cluster. The same seed gives the same run.",
        synopsisSubcommandLabel = "COMMAND",
        exitCodeListHeading = "Exit status:%n",
        exitCodeList = {"0:all checks held", "1:a check failed", "2:bad input or usage", "3:a fault of the simulator"})
public final class Towtank {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    private Towtank() {}

    public static void main(String[] args) {
        tuneStartUp();
        System.exit(run(Terminal.ofProcess(), args));
    }

    /** picocli would otherwise load these types, only to offer converters that no option uses. */
    static void tuneStartUp() {
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
    }

    private static List<Object> subcommands(Terminal terminal) {
        return List.of(
                new RunCommand(terminal),
                new ExploreCommand(terminal),
                new CompareCommand(terminal),
                new WhyCommand(terminal),
                new ServeCommand(terminal),
                new SurviveCommand(terminal),
                new CapacityCommand(terminal),
                new ListCommand(terminal));
    }

    static int run(Terminal terminal, String... args) {
        CommandLine command = new CommandLine(new Towtank());
        subcommands(terminal).forEach(command::addSubcommand);
        String release = Towtank.class.getPackage().getImplementationVersion();
        command.getCommandSpec()
                .version("towtank " + (release == null ? "" : release + " ") + "(follows Kubernetes 1.34)");
        command.setOut(new PrintWriter(new OutputStreamWriter(terminal.out(), StandardCharsets.UTF_8), true))
                .setErr(new PrintWriter(terminal.err(), true, StandardCharsets.UTF_8))
                .setColorScheme(
                        CommandLine.Help.defaultColorScheme(terminal.style() == Style.COLOUR ? Ansi.ON : Ansi.OFF))
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((problem, given) -> badUsage(problem))
                .setExecutionExceptionHandler((problem, line, parsed) -> terminal.complain(problem));
        try {
            return command.execute(args);
        } catch (VirtualMachineError | LinkageError | AssertionError problem) {
            return terminal.complain(problem);
        }
    }

    private static int badUsage(ParameterException problem) {
        CommandLine command = problem.getCommandLine();
        PrintWriter err = command.getErr();
        err.println("towtank: " + Style.safe(cause(problem)));
        command.usage(err, Ansi.OFF);
        return Exit.BAD_INPUT;
    }

    private static String cause(ParameterException problem) {
        if (problem instanceof UnmatchedArgumentException unmatched) {
            CommandLine command = problem.getCommandLine();
            String word = unmatched.getUnmatched().get(0);
            if (unmatched.isUnknownOption()) {
                return Words.unknown(
                        "option", word, command.getCommandSpec().optionsMap().keySet());
            }
            if (!command.getSubcommands().isEmpty()) {
                return Words.unknown("command", word, command.getSubcommands().keySet());
            }
        }
        return String.valueOf(problem.getMessage());
    }
}
