package io.towtank.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Runs programs in a folder, without this process's environment. */
record Shell(Path folder) {
    static final String VERSION = System.getProperty("towtank.version");
    static final Path CHECKOUT = Path.of("..").toAbsolutePath();
    static final String PATH = System.getenv("PATH");

    record Output(int status, String out, String err) {}

    Output run(Map<String, String> variables, List<String> command) throws IOException, InterruptedException {
        Path errors = folder.resolve("errors");
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(folder.toFile()).redirectError(errors.toFile());
        builder.environment().clear();
        builder.environment().putAll(Map.of("PATH", PATH, "JAVA_HOME", System.getProperty("java.home")));
        // The optimizing compiler only delays runs as short as these.
        builder.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1");
        builder.environment().putAll(variables);
        Process process = builder.start();
        process.getOutputStream().close();
        String out = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Output(process.waitFor(), out, Files.readString(errors));
    }

    void unpack(Path tar) throws IOException, InterruptedException {
        Output output = run(Map.of(), List.of("tar", "-xf", tar.toAbsolutePath().toString()));
        assertThat(output.status()).as(output.err()).isZero();
    }
}
