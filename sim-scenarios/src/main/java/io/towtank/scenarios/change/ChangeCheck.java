package io.towtank.scenarios.change;

import io.towtank.scenarios.ManifestChange;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.support.Parallel;
import io.towtank.scenarios.support.Seeds;
import io.towtank.scenarios.whatif.WhatIf;
import java.time.Duration;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.stream.Stream;

/**
 * Applies a change to a cluster at rest, over some seeds, and finds what it makes worse. What also goes wrong without the
 * change is not its fault. It is immutable, and no answer depends on the number of threads.
 *
 * <pre>{@code ChangeReview review = ChangeCheck.of(Scenario.load(cluster)).apply(ManifestChange.load(chart));}</pre>
 */
public final class ChangeCheck {
    /** How a check is played. An empty {@code lostPart} asks for no loss. */
    record Options(Seeds seeds, int threads, Duration allowedDowntime, String lostPart, DoubleConsumer progress) {}

    private final Scenario cluster;
    private final Options options;
    private final List<Acceptance> acceptances;

    private ChangeCheck(Scenario cluster, Options options, List<Acceptance> acceptances) {
        this.acceptances = acceptances;
        this.cluster = cluster;
        this.options = options;
    }

    /** The cluster needs no steps and no checks. Those that it has are played first, and must hold no less than before. */
    public static ChangeCheck of(Scenario cluster) {
        int cores = Runtime.getRuntime().availableProcessors();
        return new ChangeCheck(
                cluster, new Options(Seeds.parse("1..20"), cores, Duration.ZERO, "", share -> {}), List.of());
    }

    /** A range that is written as {@code 1..20}, which is the default. */
    public ChangeCheck withSeeds(String range) {
        return with(Seeds.parse(range), options.threads, options.allowedDowntime, options.lostPart);
    }

    /** How many runs are played at once. The default is one for each core. */
    public ChangeCheck withThreads(int count) {
        return with(options.seeds, Parallel.requireThreads(count), options.allowedDowntime, options.lostPart);
    }

    /** How long a workload or Service may have no serving pod, in the rollout or in a loss. The default is not at all. */
    public ChangeCheck withAllowedDowntime(Duration span) {
        if (span.isNegative()) {
            throw new IllegalArgumentException("a time must not be negative, but is " + span);
        }
        return with(options.seeds, options.threads, span, options.lostPart);
    }

    /** Also finds the workloads that no longer survive the loss of such a part, as {@link WhatIf#survive} takes it. */
    public ChangeCheck withLoss(String part) {
        return with(options.seeds, options.threads, options.allowedDowntime, part);
    }

    /**
     * Accepts known findings, which are then listed and fail nothing: {@code CODE}, {@code CODE:KIND/NAME} or
     * {@code CODE:NAMESPACE/KIND/NAME}. One that matches no finding gives a warning.
     */
    public ChangeCheck withAccepted(String finding) {
        return new ChangeCheck(
                cluster,
                options,
                Stream.concat(acceptances.stream(), Stream.of(Acceptance.parse(finding)))
                        .toList());
    }

    /** Tells the listener, on the caller's thread and after each run with the change, the share that is done. */
    public ChangeCheck withProgress(DoubleConsumer listener) {
        return new ChangeCheck(
                cluster,
                new Options(options.seeds, options.threads, options.allowedDowntime, options.lostPart, listener),
                acceptances);
    }

    private ChangeCheck with(Seeds seeds, int threads, Duration allowedDowntime, String lostPart) {
        return new ChangeCheck(
                cluster, new Options(seeds, threads, allowedDowntime, lostPart, options.progress), acceptances);
    }

    /** Plays the check. An object that the API server refuses is a finding, and no exception. */
    public ChangeReview apply(ManifestChange change) {
        return new Reviewer(cluster, change, options, acceptances).review();
    }
}
