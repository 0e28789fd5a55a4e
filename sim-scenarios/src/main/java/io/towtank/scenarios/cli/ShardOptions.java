package io.towtank.scenarios.cli;

import io.towtank.core.model.BadInputException;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

/** The options that share a sweep among machines, and join what they found. */
final class ShardOptions {
    @Option(names = "--shard", paramLabel = "I/N", description = "Play one of N shares of the seeds, counting from 0.")
    String shard = "0/1";

    @Option(names = "--merge", description = "Play nothing, but join what all shards wrote with -o json.")
    boolean merge;

    static void refuseOptionsForPlaying(CommandSpec command) {
        for (OptionSpec option : command.commandLine().getParseResult().matchedOptions()) {
            if (!List.of("--merge", "--all", "--output", "--report").contains(option.longestName())) {
                throw new BadInputException("--merge plays nothing, so it takes no " + option.longestName());
            }
        }
    }
}
