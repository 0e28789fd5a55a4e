package io.towtank.scenarios.explore;

import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.Verdict;

/**
 * A small scenario that fails as a larger one did.
 *
 * @param scenario fails with its own seed
 * @param yaml the scenario as one file, which holds that seed and the hunting mode, but nothing that was added in code
 * @param failure how it fails
 * @param complete false if the search ran out of its budget, so that shrinking the outcome again may cut more
 */
public record Shrunk(Scenario scenario, String yaml, Verdict failure, Size before, Size after, boolean complete) {
    /** How many documents a scenario has beside the Scenario, and how many steps. */
    public record Size(int objects, int steps) {}
}
