package io.towtank.scenarios.explore;

import io.towtank.scenarios.support.Seeds;
import io.towtank.core.engine.Rng;
import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.reader.Json;
import io.towtank.scenarios.Scenario;
import java.util.HexFormat;
import java.util.Optional;

/**
 * What an exploration played.
 *
 * @param inputDigest a hash of the documents, which all shards of a sweep must share
 * @param replay the command that plays a seed, without the seed at its end; or empty
 */
record SweepInput(String file, String scenario, String inputDigest, boolean hunted, Seeds seeds, String replay) {
    static SweepInput of(Scenario scenario, Seeds seeds) {
        long hash = 0;
        for (Document document : scenario.documents()) {
            hash = Rng.of(hash, Json.text(document.content())).nextLong();
        }
        return new SweepInput(
                scenario.file(),
                scenario.name(),
                HexFormat.of().toHexDigits(hash),
                scenario.isHunting(),
                seeds,
                withoutSeed(scenario.replayCommand(0).orElse("")));
    }

    static String withoutSeed(String command) {
        return command.substring(0, command.lastIndexOf(' ') + 1);
    }

    Optional<String> replayCommand(long seed) {
        return replay.isEmpty() ? Optional.empty() : Optional.of(replay + seed);
    }

    SweepInput whole() {
        return new SweepInput(file, scenario, inputDigest, hunted, seeds.shard(0, 1), replay);
    }

    /** What all shards of one sweep have in common. */
    String sweep() {
        return scenario + " (input " + inputDigest + ", seeds " + seeds.range() + (hunted ? ", hunting" : "")
                + ", shards " + seeds.shards() + ")";
    }
}
