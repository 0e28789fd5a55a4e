/** Plays scenarios over many seeds: to find races, to shrink them, and to compare cures. Start at {@code Sweep}. */
@NullMarked
package io.towtank.scenarios.explore;

import org.jspecify.annotations.NullMarked;
