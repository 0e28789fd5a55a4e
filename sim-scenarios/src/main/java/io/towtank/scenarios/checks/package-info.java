/** What a scenario can ask of the cluster. Each check is folded from the journal, one entry at a time. */
@NullMarked
package io.towtank.scenarios.checks;

import org.jspecify.annotations.NullMarked;
