package io.towtank.scenarios.cli;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Position;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.internal.support.WholeFile;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file that a command is to write. It is checked before the work begins, and then appears whole or not at all. */
final class OutputFile {
    private final Path path;
    private final Path real;

    /** Refuses a place that cannot be written, and any file that the scenario was read from. */
    OutputFile(Path path, Scenario source) throws IOException {
        this.path = path;
        boolean exists = Files.exists(path);
        if (exists && !Files.isRegularFile(path)) {
            throw refusal("is not a plain file");
        }
        this.real = exists ? path.toRealPath() : path.toAbsolutePath();
        Path folder = real.getParent();
        if (folder == null || !Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw refusal("is not in a folder that can be written");
        }
        for (String file : source.documents().stream()
                .map(document -> document.position().file())
                .distinct()
                .toList()) {
            if (exists && new File(file).exists() && Files.isSameFile(Path.of(file), real)) {
                throw refusal("is a file of the scenario, and would be lost; choose another name");
            }
        }
    }

    Path path() {
        return path;
    }

    void write(String text) throws IOException {
        WholeFile.write(real, out -> out.write(text.getBytes(StandardCharsets.UTF_8)));
    }

    private BadInputException refusal(String problem) {
        return new BadInputException(Position.of(path.toString()), problem);
    }
}
