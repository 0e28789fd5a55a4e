/** What a scenario can do to the cluster. */
@NullMarked
package io.towtank.scenarios.internal.steps;

import org.jspecify.annotations.NullMarked;
