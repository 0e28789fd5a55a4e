package io.towtank.scenarios.explore;

import io.towtank.core.engine.Rng;
import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.Input;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Position;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.script.InputFiles;
import io.towtank.scenarios.script.ScenarioDocument;
import io.towtank.scenarios.support.Seeds;
import io.towtank.scenarios.support.Version;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;

/**
 * What an exploration played.
 *
 * @param release that of the Towtank that played it
 * @param inputDigest a hash of the documents and their CSV files, which all shards of a sweep must share
 * @param replay the command that plays a seed, without the seed at its end; or empty
 */
record SweepInput(
        String release, String file, String scenario, String inputDigest, boolean hunted, Seeds seeds, String replay) {
    private static final int MAX_MISSING_NAMED = 10;

    static SweepInput of(Scenario scenario, Seeds seeds) {
        long hash = 0;
        for (Document document : scenario.documents()) {
            hash = Rng.of(hash, Json.text(document.content())).nextLong();
        }
        for (Path table : InputFiles.tables(scenario.documents())) {
            hash = Rng.of(hash, checksum(table)).nextLong();
        }
        return new SweepInput(
                Version.CURRENT,
                scenario.file(),
                scenario.name(),
                HexFormat.of().toHexDigits(hash),
                scenario.isHunting(),
                seeds,
                withoutSeed(scenario.replayCommand(0).orElse("")));
    }

    private static String checksum(Path file) {
        try (CheckedInputStream in = new CheckedInputStream(Files.newInputStream(file), new CRC32())) {
            in.transferTo(OutputStream.nullOutputStream());
            return Long.toString(in.getChecksum().getValue());
        } catch (IOException e) {
            throw new BadInputException(Position.of(file.toString()), "cannot be read: " + e.getMessage());
        }
    }

    /** What a heading says after the scenario's name. */
    String extent() {
        return seeds + (hunted ? ", hunting" : "");
    }

    /** The same input under a grid, which all shards must share too. */
    SweepInput varying(List<String> axes) {
        long hash = Rng.of(HexFormat.fromHexDigitsToLong(inputDigest), Json.text(axes))
                .nextLong();
        return new SweepInput(release, file, scenario, HexFormat.of().toHexDigits(hash), hunted, seeds, replay);
    }

    /** The first fields of the JSON. */
    Fields head(String kind) {
        return Fields.of("apiVersion", "towtank/v1", "kind", kind)
                .with("release", release)
                .with("file", file)
                .with("scenario", scenario)
                .with("inputDigest", inputDigest)
                .with("hunt", hunted)
                .with("seeds", seeds.range())
                .with("shard", seeds.shards() > 1 ? seeds.part() : Fields.NULL);
    }

    /** Reads what {@link #head} wrote. Only release 1.0.0 did not name itself. */
    static SweepInput read(Input json) {
        ScenarioDocument.requireVersion(json);
        return new SweepInput(
                json.get("release").string("1.0.0"),
                json.get("file").string(),
                json.get("scenario").string(),
                json.get("inputDigest").string(),
                json.get("hunt").bool(),
                json.parsed(() -> Seeds.parse(json.get("seeds").string())
                        .shard(json.get("shard").string("0/1"))),
                withoutSeed(json.get("replay").string("")));
    }

    /** Joins the inputs of all shards of one sweep, and refuses any other set. */
    static SweepInput merge(List<SweepInput> shards) {
        if (shards.isEmpty()) {
            throw new BadInputException("there are no shards to merge");
        }
        SweepInput first = shards.get(0);
        Map<Integer, SweepInput> byIndex = new TreeMap<>();
        for (SweepInput own : shards) {
            if (!own.release().equals(first.release())) {
                throw new BadInputException("the shards were played by different releases of Towtank, "
                        + first.release() + " and " + own.release() + "; play them all with one");
            }
            if (!own.sweep().equals(first.sweep())) {
                throw new BadInputException(
                        "the shards are of different sweeps: " + first.sweep() + " and " + own.sweep());
            }
            if (byIndex.put(own.seeds().shard(), own) != null) {
                throw new BadInputException("the shard " + own.seeds().part() + " is given twice");
            }
        }
        int count = first.seeds().shards();
        if (byIndex.size() < count) {
            List<String> missing = IntStream.range(0, count)
                    .filter(index -> !byIndex.containsKey(index))
                    .limit(MAX_MISSING_NAMED)
                    .mapToObj(index -> index + "/" + count)
                    .toList();
            throw new BadInputException("shards are missing: " + String.join(", ", missing)
                    + (count - byIndex.size() > missing.size() ? ", ..." : ""));
        }
        // Only a shard with a failure has told how to replay one.
        return byIndex.values().stream()
                .filter(each -> !each.replay().isEmpty())
                .findFirst()
                .orElse(byIndex.getOrDefault(0, first))
                .whole();
    }

    static String withoutSeed(String command) {
        return command.substring(0, command.lastIndexOf(' ') + 1);
    }

    Optional<String> replayCommand(long seed) {
        return replay.isEmpty() ? Optional.empty() : Optional.of(replay + seed);
    }

    private SweepInput whole() {
        return new SweepInput(release, file, scenario, inputDigest, hunted, seeds.shard(0, 1), replay);
    }

    /** What all shards of one sweep have in common. */
    private String sweep() {
        return scenario + " (input " + inputDigest + ", seeds " + seeds.range() + (hunted ? ", hunting" : "")
                + ", shards " + seeds.shards() + ")";
    }
}
