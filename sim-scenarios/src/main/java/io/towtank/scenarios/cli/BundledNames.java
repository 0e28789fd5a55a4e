package io.towtank.scenarios.cli;

import io.towtank.scenarios.Scenario;
import java.util.Iterator;

/** The bundled scenarios' names for shell completion. They are listed only when the script is generated. */
final class BundledNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
        return Scenario.bundledNames().iterator();
    }
}
