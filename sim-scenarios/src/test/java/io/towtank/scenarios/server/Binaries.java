package io.towtank.scenarios.server;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs Kubernetes' own programs. */
final class Binaries {
    private Binaries() {}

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
