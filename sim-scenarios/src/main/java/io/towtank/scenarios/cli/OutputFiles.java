package io.towtank.scenarios.cli;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Position;
import io.towtank.scenarios.support.OutputKind;
import io.towtank.scenarios.support.WholeFile;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The files that one command is to write. Each is checked before the work begins, so that an error comes at once. */
final class OutputFiles {
    private final List<Path> inputs;
    private final List<Path> claimed = new ArrayList<>(List.of(Path.of("/dev/stdout"), Path.of("/dev/stderr")));

    OutputFiles(List<Path> inputs) {
        this.inputs = inputs;
    }

    /** Refuses a place that cannot be written, an input, another output, and a file of another kind. */
    WholeFile claim(Path path, OutputKind kind) throws IOException {
        WholeFile file = new WholeFile(path, kind, inputs);
        Position place = Position.of(path.toString());
        try {
            Path target = file.check();
            for (Path other : claimed) {
                if (other.equals(target)
                        || (Files.exists(other) && Files.exists(target) && Files.isSameFile(other, target))) {
                    throw new BadInputException(place, "is named for two outputs");
                }
            }
            claimed.add(target);
            return file;
        } catch (FileSystemException refusal) {
            throw new BadInputException(
                    place, Objects.requireNonNullElse(refusal.getReason(), "cannot be written: permission denied"));
        }
    }
}
