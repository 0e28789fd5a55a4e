/** Reads the Scenario document, and directs one run of it. */
@NullMarked
package io.towtank.scenarios.script;

import org.jspecify.annotations.NullMarked;
