package io.towtank.scenarios.cli;

import io.towtank.scenarios.Scenario;
import java.util.Iterator;

/** What the shell offers for a scenario. They are listed only when its script is made. */
final class BundledNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
        return Scenario.bundledNames().iterator();
    }
}
