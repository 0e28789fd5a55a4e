/** Reads the Scenario document, and directs one run of it. */
@NullMarked
package io.towtank.scenarios.internal;

import org.jspecify.annotations.NullMarked;
