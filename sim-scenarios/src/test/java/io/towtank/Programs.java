package io.towtank;

import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** Finds the installed programs that tests drive. */
public final class Programs {
    private Programs() {}

    /** Finds a program by any of its names. Without it the test is skipped, or fails if {@code CI} is true. */
    public static Path find(String... names) {
        return find(System.getenv(), names);
    }

    static Path find(Map<String, String> environment, String... names) {
        String missing = names[0] + " is neither in K8S_BIN nor on the PATH";
        return Stream.of("K8S_BIN", "PATH")
                .flatMap(variable ->
                        Stream.of(environment.getOrDefault(variable, "").split(File.pathSeparator)))
                .filter(folder -> !folder.isEmpty())
                .flatMap(folder -> Stream.of(names).map(name -> Path.of(folder, name)))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseGet(() -> Boolean.parseBoolean(environment.get("CI")) ? fail(missing) : abort(missing));
    }
}
