package io.towtank.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.dist.Shell.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchiveTest {
    /** It stands for a JVM, since a real one takes seconds to make an archive. It prints the last call's options. */
    private static final String JAVA = """
            #!/bin/sh
            echo call >>"$JAVA_HOME/calls"
            for option; do
              case $RELEASE$option in
                17-XX:AOT* | none-XX:AOT* | none-Xshare:dump) exit 1 ;;
                25-XX:AOTCacheOutput=* | 17-XX:SharedArchiveFile=*[0-9]) echo classes >"${option#*=}" ;;
              esac
            done
            printf '%s\\n' "$@"
            """;

    private static Shell shell;
    private static Path installation;

    @TempDir
    Path home;

    @BeforeAll
    static void install(@TempDir Path folder) throws Exception {
        shell = new Shell(Files.createDirectory(folder.resolve("my tools")));
        shell.unpack(Path.of("target/towtank-" + Shell.VERSION + ".tar.gz"));
        installation = shell.folder().resolve("towtank-" + Shell.VERSION);
        Files.createSymbolicLink(shell.folder().resolve("towtank"), Path.of("towtank-" + Shell.VERSION, "bin/towtank"));
    }

    private static Output towtank(Map<String, String> variables, String... args) throws Exception {
        return shell.run(
                variables,
                Stream.concat(Stream.of("./towtank"), Stream.of(args)).toList());
    }

    private static List<String> files(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.filter(path -> !Files.isDirectory(path))
                    .map(path -> folder.relativize(path).toString())
                    .toList();
        }
    }

    @Test
    void playsTheRaceAndMakesNoArchiveInCi() throws Exception {
        Output race = towtank(Map.of("HOME", home.toString(), "CI", "true"), "run", "max-pods-static-pod-race");

        assertThat(race.err()).isEmpty();
        assertThat(race.out()).contains("OutOfpods", "PASSED");
        assertThat(race.status()).isZero();
        assertThat(home).isEmptyDirectory();
    }

    @Test
    void checksAChangeForAUserWithoutAHome() throws Exception {
        Path examples = Shell.CHECKOUT.resolve("examples");

        Output check = towtank(Map.of(), "check", examples + "/cluster.yaml", "--apply", examples + "/web.yaml");

        assertThat(check.err()).isEmpty();
        assertThat(check.out()).contains("Insufficient cpu", "FAILED");
        assertThat(check.status()).isEqualTo(1);
    }

    @Test
    void holdsTheCompletions() {
        assertThat(installation.resolve("completions/towtank.bash"))
                .content()
                .startsWith("function ")
                .endsWith("complete -F _towtank towtank\n");
        assertThat(installation.resolve("completions/towtank.zsh"))
                .content()
                .startsWith("function ")
                .endsWith("compdef _towtank towtank\n");
    }

    @ParameterizedTest
    @CsvSource({"25, -XX:AOTCache=, 1", "17, -XX:SharedArchiveFile=, 3", "none, , 3"})
    void makesAnArchiveOnceInTheUsersCache(String release, String option, int callsToMake, @TempDir Path jvm)
            throws Exception {
        Path java = Files.writeString(Files.createDirectory(jvm.resolve("bin")).resolve("java"), JAVA);
        Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwx------"));
        Map<String, String> variables =
                Map.of("HOME", home.toString(), "JAVA_HOME", jvm.toString(), "RELEASE", release);

        Output first = towtank(variables, "list");
        Output second = towtank(variables, "list");

        assertThat(second).isEqualTo(first);
        assertThat(Files.readAllLines(jvm.resolve("calls"))).hasSize(callsToMake + 2);
        assertThat(files(home)).singleElement().asString().startsWith(".cache/towtank/");
        assertThat(first.out().lines().filter(line -> line.contains(home.toString())))
                .isEqualTo(
                        option == null
                                ? List.of()
                                : List.of(option + home.resolve(files(home).get(0))));
        assertThat(files(installation))
                .containsExactlyInAnyOrder(
                        "bin/towtank",
                        "lib/towtank.jar",
                        "completions/towtank.bash",
                        "completions/towtank.zsh",
                        "LICENSE");
    }
}
