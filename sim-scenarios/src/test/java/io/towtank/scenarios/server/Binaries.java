package io.towtank.scenarios.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs Kubernetes' own programs. */
final class Binaries {
    private Binaries() {}

    /** Runs the program to its end, checks its exit status, and returns what it printed. */
    static String run(Path program, Path folder, int status, String line) throws IOException, InterruptedException {
        Path output = Files.createTempFile(folder, "output", "");
        Process process = start(program, folder, output, line.split(" "));
        try {
            assertThat(process.waitFor())
                    .as("%s %s: %s", program.getFileName(), line, Files.readString(output))
                    .isEqualTo(status);
        } finally {
            process.destroyForcibly();
        }
        return Files.readString(output);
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
