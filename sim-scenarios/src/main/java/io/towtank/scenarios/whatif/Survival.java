package io.towtank.scenarios.whatif;

import io.towtank.core.model.Fields;
import io.towtank.scenarios.TextOption;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What came of losing each part of a cluster in turn. See {@link WhatIf#survive}. */
public final class Survival {
    /** The loss of some nodes at once. */
    public static final class Loss {
        private final String lost;
        private final List<String> nodes;
        private final boolean survived;
        private final List<Impact> workloads;
        private final @Nullable String sameAs;

        Loss(String lost, List<String> nodes, boolean survived, List<Impact> workloads, @Nullable String sameAs) {
            this.lost = lost;
            this.nodes = nodes;
            this.survived = survived;
            this.workloads = workloads;
            this.sameAs = sameAs;
        }

        /** As in {@code node=a} or {@code zone=b}. */
        public String lost() {
            return lost;
        }

        /** The names of those nodes. */
        public List<String> nodes() {
            return nodes;
        }

        /** Whether each workload that it touched came back, and a drain came to its end. */
        public boolean survived() {
            return survived;
        }

        /** Those that it touched, sorted by name. */
        public List<Impact> workloads() {
            return workloads;
        }

        /** The loss of an equal node, if that was played in its place. */
        public Optional<String> sameAs() {
            return Optional.ofNullable(sameAs);
        }

        @Override
        public String toString() {
            return lost + (survived ? " is survived: " : " is not survived: ") + workloads;
        }
    }

    /** What a loss did to one workload. A pod on a failed node counts as not Ready from the moment of the failure. */
    public static final class Impact {
        private final String name;
        private final int readyBefore;
        private final int readyLowest;
        private final int readyAfter;
        private final @Nullable Duration recoveredAfter;
        private final @Nullable String why;

        Impact(
                String name,
                int readyBefore,
                int readyLowest,
                int readyAfter,
                @Nullable Duration recoveredAfter,
                @Nullable String why) {
            this.name = name;
            this.readyBefore = readyBefore;
            this.readyLowest = readyLowest;
            this.readyAfter = readyAfter;
            this.recoveredAfter = recoveredAfter;
            this.why = why;
        }

        /** As in {@code default/deployment/web}, or {@code default/pod/p} for a bare pod. */
        public String name() {
            return name;
        }

        /** Its Ready pods before the loss. */
        public int readyBefore() {
            return readyBefore;
        }

        /** The fewest that it had at any moment. */
        public int readyLowest() {
            return readyLowest;
        }

        /** Its Ready pods at the end, and those of a Job's that have done their work since the loss. */
        public int readyAfter() {
            return readyAfter;
        }

        /** From the loss until it had its Ready pods back for good; empty if it did not survive. */
        public Optional<Duration> recoveredAfter() {
            return Optional.ofNullable(recoveredAfter);
        }

        /** What keeps it from that, or blocks the drain; empty if it survived. */
        public Optional<String> why() {
            return Optional.ofNullable(why);
        }

        /** Whether it ended with as many Ready pods as it had, or as it was scaled down to, and held up no drain. */
        public boolean survived() {
            return why == null;
        }

        @Override
        public String toString() {
            return name + ": " + readyBefore + " Ready, then " + readyLowest + ", then " + readyAfter
                    + (why == null ? "" : "; " + why);
        }
    }

    private final List<Loss> losses;
    private final List<String> warnings;
    private final Fields head;

    Survival(Fields head, List<Loss> losses, List<String> warnings) {
        this.head = head;
        this.losses = losses;
        this.warnings = warnings;
    }

    /** Sorted by what was lost. */
    public List<Loss> losses() {
        return losses;
    }

    /** Those of all the runs, each once. */
    public List<String> warnings() {
        return warnings;
    }

    /** Whether every loss was survived. */
    public boolean survived() {
        return losses.stream().allMatch(Loss::survived);
    }

    /** What the command prints. */
    public String toText(TextOption... options) {
        return SurvivalReport.text(this, options);
    }

    /** What the command prints with {@code -o json}: one line, without its line break. */
    public String toJson() {
        return SurvivalReport.json(this, head);
    }

    @Override
    public String toString() {
        return toText();
    }
}
