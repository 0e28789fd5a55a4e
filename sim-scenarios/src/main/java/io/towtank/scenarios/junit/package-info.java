/** Simulations and scenarios as JUnit 5 tests. */
@NullMarked
package io.towtank.scenarios.junit;

import org.jspecify.annotations.NullMarked;
