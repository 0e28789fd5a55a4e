/** Helpers of the commands that know nothing of scenarios: threads, seeds, output files and shell quoting. */
@NullMarked
package io.towtank.scenarios.support;

import org.jspecify.annotations.NullMarked;
