package io.towtank.scenarios.cli;

import io.towtank.core.manifest.reader.Unicode;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Position;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** Reads what shards wrote: one to a line, and so any number to a file. */
final class ShardFiles {
    private static final int MAX_BYTES = 256 << 20;

    private ShardFiles() {}

    /** The reader takes a line, and the name of its file. */
    static <T> List<T> read(List<String> files, InputStream standardInput, BiFunction<String, String, T> reader) {
        List<T> shards = new ArrayList<>();
        for (String file : files) {
            List<String> lines = lines(file, standardInput);
            if (lines.stream().allMatch(String::isBlank)) {
                throw new BadInputException(Position.of(file), "is empty, so its shard did not finish");
            }
            for (int i = 0; i < lines.size(); i++) {
                if (!lines.get(i).isBlank()) {
                    shards.add(parse(lines.get(i), new Position(file, i + 1, 1), reader));
                }
            }
        }
        return shards;
    }

    private static <T> T parse(String line, Position place, BiFunction<String, String, T> reader) {
        try {
            return reader.apply(line, place.file());
        } catch (BadInputException problem) {
            throw new BadInputException(place, problem.problem()).under(problem.field());
        }
    }

    private static List<String> lines(String file, InputStream standardInput) {
        try (InputStream in = file.equals("-") ? standardInput : new FileInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new BadInputException(Position.of(file), "is larger than the limit of 256 MiB");
            }
            return new BufferedReader(Unicode.reader(new ByteArrayInputStream(bytes)))
                    .lines()
                    .toList();
        } catch (IOException | UncheckedIOException e) {
            throw new BadInputException(Position.of(file), "cannot be read: " + e.getMessage());
        }
    }
}
