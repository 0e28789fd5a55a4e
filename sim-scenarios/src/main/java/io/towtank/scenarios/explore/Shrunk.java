package io.towtank.scenarios.explore;

import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.Verdict;

/** A small scenario that fails as a larger one did. */
public final class Shrunk {
    public static final class Size {
        private final int objects;
        private final int steps;

        Size(int objects, int steps) {
            this.objects = objects;
            this.steps = steps;
        }

        /** How many documents it has beside the Scenario. */
        public int objects() {
            return objects;
        }

        /** How many steps it has, expectations among them. */
        public int steps() {
            return steps;
        }

        @Override
        public String toString() {
            return objects + " objects, " + steps + " steps";
        }
    }

    private final Scenario scenario;
    private final String yaml;
    private final Verdict failure;
    private final Size before;
    private final Size after;
    private final boolean complete;

    Shrunk(Scenario scenario, String yaml, Verdict failure, Size before, Size after, boolean complete) {
        this.scenario = scenario;
        this.yaml = yaml;
        this.failure = failure;
        this.before = before;
        this.after = after;
        this.complete = complete;
    }

    /** It fails with its own seed. */
    public Scenario scenario() {
        return scenario;
    }

    /** The scenario as one file, which holds that seed and the hunting mode, but nothing that was added in code. */
    public String yaml() {
        return yaml;
    }

    public Verdict failure() {
        return failure;
    }

    /** The larger one's size. */
    public Size before() {
        return before;
    }

    /** Its own size. */
    public Size after() {
        return after;
    }

    /** False if the search ran out of its budget, so that shrinking the outcome again may cut more. */
    public boolean isComplete() {
        return complete;
    }

    @Override
    public String toString() {
        return yaml;
    }
}
