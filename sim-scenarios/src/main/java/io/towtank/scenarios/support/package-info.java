/** Helpers of the commands that know nothing of scenarios: work on threads, and whole files. */
@NullMarked
package io.towtank.scenarios.support;

import org.jspecify.annotations.NullMarked;
