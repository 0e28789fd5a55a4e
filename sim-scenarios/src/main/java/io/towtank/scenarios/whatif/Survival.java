package io.towtank.scenarios.whatif;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Keys;
import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.ListedGap;
import io.towtank.scenarios.TextOption;
import io.towtank.scenarios.Verdict;
import io.towtank.scenarios.report.Answer;
import io.towtank.scenarios.report.format.Summary;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What came of losing each part of a cluster in turn. See {@link WhatIf#survive}. */
public final class Survival implements Answer {
    /** The loss of some nodes at once. */
    public static final class Loss {
        private final String lost;
        private final List<String> nodes;
        private final Conclusion conclusion;
        private final boolean survivedInModel;
        private final List<Impact> workloads;
        private final List<Verdict> failures;
        private final @Nullable String blockedBy;
        private final @Nullable String sameAs;

        Loss(
                String lost,
                List<String> nodes,
                boolean survivedInModel,
                List<Impact> workloads,
                List<Verdict> failures,
                @Nullable String blockedBy,
                @Nullable String sameAs) {
            this.conclusion = survivedInModel ? Conclusion.PASSED : Conclusion.FAILED;
            this.blockedBy = blockedBy;
            this.lost = lost;
            this.nodes = nodes;
            this.survivedInModel = survivedInModel;
            this.workloads = workloads;
            this.failures = failures;
            this.sameAs = sameAs;
        }

        /** That loss, inconclusive if one of the gaps bears, unless a check on which none bears has failed. */
        Loss(Loss played, LossGaps gaps) {
            boolean doubted = gaps.bearOn(played.survivedInModel)
                    && played.failures.stream().noneMatch(check -> check.conclusion() == Conclusion.FAILED);
            this.conclusion = doubted ? Conclusion.INCONCLUSIVE : played.conclusion;
            this.blockedBy = played.blockedBy;
            this.lost = played.lost;
            this.nodes = played.nodes;
            this.survivedInModel = played.survivedInModel;
            this.workloads = played.workloads.stream()
                    .map(impact -> new Impact(impact, gaps))
                    .toList();
            this.failures = played.failures;
            this.sameAs = played.sameAs;
        }

        /** As in {@code node=a} or {@code zone=b}. */
        public String lost() {
            return lost;
        }

        /** The names of those nodes. */
        public List<String> nodes() {
            return nodes;
        }

        /** Inconclusive if a gap could change whether it is survived. */
        public Conclusion conclusion() {
            return conclusion;
        }

        /** Whether each workload survived, no check failed, a drain or upgrade came to its end, and no gap bears on that. */
        public boolean survived() {
            return conclusion.isClear();
        }

        boolean survivedInModel() {
            return survivedInModel;
        }

        /** Those that it touched or that did not survive, and the Services that went down alone, sorted by name. */
        public List<Impact> workloads() {
            return workloads;
        }

        /** The scenario's checks that failed, in this loss or even without one. */
        public List<Verdict> failures() {
            return failures;
        }

        /** The node at which an upgrade stopped, and what it waits for. */
        public Optional<String> blockedBy() {
            return Optional.ofNullable(blockedBy);
        }

        /** The loss of an equal node, if that was played in its place. */
        public Optional<String> sameAs() {
            return Optional.ofNullable(sameAs);
        }

        @Override
        public String toString() {
            return lost
                    + (conclusion == Conclusion.INCONCLUSIVE
                            ? " is inconclusive: "
                            : survived() ? " is survived: " : " is not survived: ")
                    + workloads;
        }
    }

    /** What a loss did to one workload or Service. The counts are of pods that serve, whatever the API shows. */
    public static final class Impact {
        record Counts(boolean wasDown, int before, int lowest, int after) {}

        private final Key<?> key;
        private final Counts counts;
        private final Duration downtime;
        private final @Nullable Duration recoveredAfter;
        private final boolean survivedInModel;
        private final Conclusion conclusion;
        private final @Nullable String why;

        Impact(
                Key<?> key,
                Counts counts,
                Duration downtime,
                @Nullable Duration recoveredAfter,
                boolean survivedInModel,
                @Nullable String why) {
            this.key = key;
            this.counts = counts;
            this.downtime = downtime;
            this.recoveredAfter = recoveredAfter;
            this.survivedInModel = survivedInModel;
            this.conclusion = survivedInModel ? Conclusion.PASSED : Conclusion.FAILED;
            this.why = why;
        }

        /** That impact, inconclusive if one of the gaps bears. */
        Impact(Impact played, LossGaps gaps) {
            this.key = played.key;
            this.counts = played.counts;
            this.downtime = played.downtime;
            this.recoveredAfter = played.recoveredAfter;
            this.survivedInModel = played.survivedInModel;
            this.conclusion = gaps.bearOn(survivedInModel) ? Conclusion.INCONCLUSIVE : played.conclusion;
            this.why = played.why;
        }

        /** The workload or Service, or the pod if it is a bare one. */
        public Key<?> key() {
            return key;
        }

        /** As in {@code default/deployment/web}, or {@code default/pod/p} for a bare pod. */
        public String name() {
            return Keys.qualified(key);
        }

        boolean wasDown() {
            return counts.wasDown();
        }

        /** Its serving pods before the loss. */
        public int readyBefore() {
            return counts.before();
        }

        /** The fewest that it had at any moment at which it was short of pods. */
        public int readyLowest() {
            return counts.lowest();
        }

        /** Its serving pods at the end. A Job that has done its work counts as many as before. */
        public int readyAfter() {
            return counts.after();
        }

        /** How long none of its pods served, from the loss until it was judged. */
        public Duration downtime() {
            return downtime;
        }

        /** From the loss until it had its pods back for good; empty if it never had, or if it blocks the drain. */
        public Optional<Duration> recoveredAfter() {
            return Optional.ofNullable(recoveredAfter);
        }

        /** Why it did not survive, or else why it stays short of pods; empty if it survived and recovered. */
        public Optional<String> why() {
            return Optional.ofNullable(why);
        }

        /**
         * Whether it was down for no longer than allowed, held up no drain, and ended with as many serving pods as its
         * disruption budget asks for, or without a budget as many as it had; and no gap bears on that.
         */
        public boolean survived() {
            return conclusion.isClear();
        }

        /** Inconclusive if a gap could change whether it survived. */
        public Conclusion conclusion() {
            return conclusion;
        }

        /** As {@link #survived()}, if no gap mattered. The counts and times are the model's too. */
        public boolean survivedInModel() {
            return survivedInModel;
        }

        @Override
        public String toString() {
            return name() + ": " + readyBefore() + " Ready, then " + readyLowest() + ", then " + readyAfter()
                    + (why == null ? "" : "; " + why);
        }
    }

    /** Plays one loss again, for a page. */
    @FunctionalInterface
    interface Replayer {
        void writeHtml(String lost, Answer answer, Path file) throws IOException;
    }

    private final Replayer replayer;
    private final List<Loss> losses;
    private final List<String> warnings;
    private final List<ListedGap> gaps;
    private final boolean judgedAny;
    private final Fields head;
    private final Duration at;
    private final boolean atPeak;

    Survival(
            Fields head,
            Duration at,
            boolean atPeak,
            List<Loss> losses,
            List<String> warnings,
            List<ListedGap> gaps,
            boolean judgedAny,
            Replayer replayer) {
        this.replayer = replayer;
        this.judgedAny = judgedAny;
        this.gaps = gaps;
        this.head = head;
        this.at = at;
        this.atPeak = atPeak;
        this.losses = losses;
        this.warnings = warnings;
    }

    /** When each loss struck, since time 0. */
    public Duration at() {
        return at;
    }

    boolean isAtPeak() {
        return atPeak;
    }

    /** Sorted by what was lost. */
    public List<Loss> losses() {
        return losses;
    }

    /** Those of all the runs, each once. */
    public List<String> warnings() {
        return warnings;
    }

    /** What the runs met that is not modelled. */
    public List<ListedGap> gaps() {
        return gaps;
    }

    /** Inconclusive if a gap affects the losses, unless a check that no gap affects has failed. */
    @Override
    public Conclusion conclusion() {
        Conclusion ofAll = losses.stream().map(Loss::conclusion).reduce(Conclusion.PASSED, Conclusion::and);
        return ofAll == Conclusion.PASSED && !judgedAny ? Conclusion.UNCHECKED : ofAll;
    }

    /** Whether every loss was survived, and no gap bears on that. */
    public boolean survived() {
        return conclusion().isClear();
    }

    @Override
    public Summary summary() {
        return SurvivalReport.summary(this, head);
    }

    /** Below the losses stands the run of the worst: the first that is not survived and has the most downtime. */
    @Override
    public void writeHtml(Path file) throws IOException {
        Loss worst = Collections.max(
                losses,
                Comparator.comparing((Loss loss) -> !loss.survivedInModel())
                        .thenComparing(loss ->
                                loss.workloads().stream().map(Impact::downtime).reduce(Duration.ZERO, Duration::plus)));
        replayer.writeHtml(worst.lost(), this, file);
    }

    @Override
    public String toText(TextOption... options) {
        return SurvivalReport.text(this, options);
    }

    @Override
    public String toJson() {
        return SurvivalReport.json(this, head);
    }

    @Override
    public String toString() {
        return toText();
    }
}
