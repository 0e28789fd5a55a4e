package io.towtank.scenarios.formats;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The files that stand for what users have written and stored. */
public final class Frozen {
    private Frozen() {}

    public static Path file(String name) {
        try {
            return Path.of(Frozen.class.getResource("/promised/v1").toURI()).resolve(name);
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    static List<Path> scenarios() {
        try (Stream<Path> files = Files.list(file(""))) {
            return files.filter(file -> file.toString().endsWith(".yaml"))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
