package io.towtank.scenarios.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.towtank.Docs;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.report.format.Style;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The commands and options as such: what is promised, and how the help, the manual and the shell tell of it. */
class CommandLineTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final Terminal terminal = new Terminal(InputStream.nullInputStream(), out, System.err, Style.PLAIN, false);
    private final CommandLine towtank = Towtank.commandLine(terminal);

    private List<CommandSpec> commands() {
        return Stream.concat(Stream.of(towtank), towtank.getSubcommands().values().stream())
                .map(CommandLine::getCommandSpec)
                .toList();
    }

    private String printed(String... args) {
        out.reset();
        assertThat(Towtank.run(terminal, args)).isZero();
        return out.toString(UTF_8);
    }

    private static String promise(ArgSpec argument) {
        if (argument instanceof OptionSpec option) {
            return String.join(",", option.names()) + " " + option.arity() + (option.required() ? " required" : "")
                    + (option.isMultiValue() ? " repeatable" : "");
        }
        return argument.paramLabel() + " " + argument.arity();
    }

    @Test
    void everyCommandAndOptionIsPromisedAndNoneIsGone() throws IOException {
        List<String> actual = new ArrayList<>();
        for (CommandSpec command : commands()) {
            actual.add(command.qualifiedName());
            command.args().forEach(argument -> actual.add(command.qualifiedName() + " " + promise(argument)));
        }

        assertThat(actual)
                .as("add a new one to promised/command.txt; one that is listed there must stay as it is")
                .containsExactlyInAnyOrderElementsOf(
                        Files.readAllLines(Path.of("src/test/resources/promised/command.txt")).stream()
                                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                                .toList());
    }

    @Test
    void theManualNamesEveryCommandAndOption() throws IOException {
        String manual = Files.readString(Docs.page("command.md"));

        for (CommandSpec command : commands()) {
            assertThat(manual).contains(command.qualifiedName());
            for (OptionSpec option : command.options()) {
                assertThat(manual).containsPattern("[ `\\[](" + String.join("|", option.names()) + ")[\\s`\\]]");
            }
        }
    }

    /** These name files that only the reader has, so they cannot be run. */
    @Test
    void theCommandsInTheManualsShellExamplesParse() throws IOException {
        Pattern call = Pattern.compile("(?m)(?:^|bin/|\\| )towtank ([^#&|>\n]+)");
        List<String> calls = new ArrayList<>();
        for (Path page : Docs.pages()) {
            for (String script : Docs.blocks(page, "sh")) {
                call.matcher(script)
                        .results()
                        .forEach(found -> calls.add(found.group(1).strip()));
            }
        }

        assertThat(calls)
                .hasSizeGreaterThan(5)
                .allMatch(words -> towtank.parseArgs(words.split(" ", -1)).hasSubcommand());
    }

    @Test
    void everyHelpHasExamplesThatParse() {
        for (CommandSpec command : commands()) {
            String help = command.parent() == null ? printed("--help") : printed(command.name(), "--help");
            List<String> examples = help.substring(help.indexOf("\nExamples:"))
                    .lines()
                    .skip(2)
                    .filter(line -> !line.startsWith("  # "))
                    .map(line -> line.strip()
                            .replaceFirst("^source <\\((.*)\\)$", "$1")
                            .replaceFirst(" > .*", ""))
                    .toList();

            assertThat(examples).isNotEmpty().allSatisfy(example -> {
                assertThat(example).startsWith(command.qualifiedName());
                String[] words = example.split(" ", -1);
                assertThat(towtank.parseArgs(Arrays.copyOfRange(words, 1, words.length))
                                .subcommand()
                                .matchedPositionals())
                        .filteredOn(argument -> argument.paramLabel().matches("FILE|NAME"))
                        .flatMap(ArgSpec::originalStringValues)
                        .allMatch(file ->
                                file.contains(".") || Scenario.bundledNames().contains(file));
            });
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        su                   | survive
        run max              | max-pods-static-pod-race max.yaml
        run --seed 3 two-n   | two-node-cascade
        run x --rep          | --report
        run x -o js          | json
        list max             | max-pods-static-pod-race
        survive x --lose z   | zone
        """)
    void bashCompletes(String line, String offers, @TempDir Path folder) throws Exception {
        assumeTrue(Files.isExecutable(Path.of("/bin/bash")), "there is no bash");
        Files.createFile(folder.resolve("max.yaml"));
        Files.writeString(folder.resolve("script"), printed("completion", "bash"));

        Process bash = new ProcessBuilder("/bin/bash", "-c", """
                        source ./script
                        COMP_LINE="towtank $0"; COMP_WORDS=($COMP_LINE); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                        _towtank; echo "${COMPREPLY[@]}"
                        """, line)
                .directory(folder.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();

        assertThat(new String(bash.getInputStream().readAllBytes(), UTF_8).strip())
                .isEqualTo(offers);
    }

    @Test
    void theScriptForZshLeavesTheUsersOptionsAndAliasesAlone() {
        assertThat(printed("completion", "zsh"))
                .contains("max-pods-static-pod-race", "function _complete_towtank")
                .doesNotContain("setopt ", "alias ", "_OPTIONS@", "_COMMANDS@")
                .endsWith("compdef _towtank towtank\n");
    }
}
