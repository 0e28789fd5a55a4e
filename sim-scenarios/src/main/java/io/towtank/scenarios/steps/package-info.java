/** What a scenario can do to the cluster. */
@NullMarked
package io.towtank.scenarios.steps;

import org.jspecify.annotations.NullMarked;
