package io.towtank.scenarios.server;

import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Kubernetes' own programs, where they are installed. */
final class Binaries {
    private Binaries() {}

    /** Skips the test if the program is neither in {@code K8S_BIN} nor on the path. */
    static Path find(String name) {
        return Stream.of("K8S_BIN", "PATH")
                .flatMap(variable ->
                        Stream.of(System.getenv().getOrDefault(variable, "").split(File.pathSeparator)))
                .filter(folder -> !folder.isEmpty())
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseGet(() -> abort(name + " is neither in K8S_BIN nor on the PATH"));
    }

    /** Starts the program in that folder, with its {@code kubeconfig} and with nothing else of the user's. */
    static Process start(Path program, Path folder, Path output, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(program.toString()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().clear();
        builder.environment().put("HOME", folder.toString());
        builder.environment().put("KUBECONFIG", folder.resolve("kubeconfig").toString());
        return builder.start();
    }
}
