package io.towtank.scenarios.cli;

import io.towtank.scenarios.report.format.Style;
import io.towtank.scenarios.support.Version;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The {@code towtank} command. */
@Command(
        name = "towtank",
        description = "Plays scenarios on a simulated Kubernetes cluster. The same seed gives the same run.",
        synopsisSubcommandLabel = "COMMAND",
        commandListHeading = "%nCommands:%n",
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:all checks held",
            "1:a check failed",
            "2:bad input or usage",
            "3:a fault of the simulator",
            "4:no verdict, as something that is not modelled bears on it"
        },
        footerHeading = Towtank.EXAMPLES,
        footer = {
            "  # Replay a known incident, and ask what happened to one of its pods",
            "  towtank run max-pods-static-pod-race",
            "  towtank why max-pods-static-pod-race pod/busybox-3",
            "  # Start a scenario of your own, and play it with a thousand seeds",
            "  towtank list budget-blocks-drain > outage.yaml",
            "  towtank explore outage.yaml",
            "  # What would this change make worse?",
            "  towtank check cluster.yaml --apply web.yaml",
            "  # Would the cluster of a dump survive the loss of any zone?",
            "  towtank survive cluster.yaml --lose zone",
            "  # The options and examples of a command",
            "  towtank run --help"
        })
public final class Towtank {
    static final String EXAMPLES = "%nExamples:%n";

    private static final List<String> COMMANDS = List.of(
            "run",
            "why",
            "explore",
            "compare",
            "check",
            "survive",
            "capacity",
            "serve",
            "list",
            "schema",
            "completion");

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    private Towtank() {}

    /** Runs the command, and ends the JVM with its exit status. */
    public static void main(String[] args) {
        tuneStartUp();
        System.exit(run(Terminal.ofProcess(), args));
    }

    /** picocli would otherwise load these types, only to offer converters that no option uses. */
    static void tuneStartUp() {
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
    }

    private static Object subcommand(String name, Terminal terminal) {
        return switch (name) {
            case "run" -> new RunCommand(terminal, List.of());
            case "why" -> new WhyCommand(terminal);
            case "explore" -> new ExploreCommand(terminal);
            case "compare" -> new CompareCommand(terminal);
            case "check" -> new CheckCommand(terminal);
            case "survive" -> new SurviveCommand(terminal);
            case "capacity" -> new CapacityCommand(terminal);
            case "serve" -> new ServeCommand(terminal);
            case "list" -> new ListCommand(terminal);
            case "schema" -> new SchemaCommand(terminal);
            case "completion" -> new CompletionCommand(terminal, () -> commandLine(terminal));
            default -> throw new IllegalArgumentException(name);
        };
    }

    static CommandLine commandLine(Terminal terminal) {
        return commandLine(terminal, COMMANDS);
    }

    private static CommandLine commandLine(Terminal terminal, List<String> commands) {
        CommandLine command = new CommandLine(new Towtank());
        commands.forEach(name -> command.addSubcommand(subcommand(name, terminal)));

        command.getCommandSpec().version("towtank " + Version.CURRENT + " (follows Kubernetes 1.34)");
        return command.setOut(new PrintWriter(new OutputStreamWriter(terminal.out(), StandardCharsets.UTF_8), true))
                .setErr(new PrintWriter(terminal.err(), true, StandardCharsets.UTF_8))
                .setColorScheme(
                        CommandLine.Help.defaultColorScheme(terminal.style() == Style.COLOUR ? Ansi.ON : Ansi.OFF))
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler(UsageErrors::refuse)
                .setExecutionExceptionHandler((problem, line, parsed) -> terminal.printError(problem));
    }

    static int run(Terminal terminal, String... args) {
        try {
            // Starting picocli takes a quarter of a small run, and without options it has nothing to parse.
            return isRunWithoutOptions(args)
                    ? new RunCommand(terminal, List.of(args).subList(1, args.length)).call()
                    : parseAndExecute(terminal, args);
        } catch (IOException | VirtualMachineError | LinkageError | AssertionError problem) {
            return terminal.printError(problem);
        }
    }

    private static boolean isRunWithoutOptions(String[] args) {
        return args.length > 1 && args[0].equals("run") && Arrays.stream(args).noneMatch(arg -> arg.startsWith("-"));
    }

    private static int parseAndExecute(Terminal terminal, String[] args) {
        // To read the options of every command would slow each start.
        boolean named = args.length > 0 && COMMANDS.contains(args[0]);
        CommandLine command = commandLine(terminal, named ? List.of(args[0]) : COMMANDS);
        // Of an unknown first word, picocli would go on to a later one that is a command, and complain of that.
        boolean unknown = args.length > 0 && !named && !args[0].startsWith("-");
        return unknown ? command.execute(args[0]) : command.execute(args);
    }
}
