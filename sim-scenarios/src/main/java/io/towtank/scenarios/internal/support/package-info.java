/** Helpers of the commands that know nothing of scenarios: work on threads, and whole files. */
@NullMarked
package io.towtank.scenarios.internal.support;

import org.jspecify.annotations.NullMarked;
