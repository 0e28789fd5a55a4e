/**
 * Plays scenarios over many seeds: to find races, to shrink them, and to compare cures.
 *
 * <p>Start with {@link io.towtank.scenarios.explore.Sweep}. Behind its three questions, a {@code Tally} sums up runs, the
 * {@code Shrinker} cuts a {@code Draft} for as long as its {@code Symptom} recurs, and a {@code Meter} measures a run.
 */
@NullMarked
package io.towtank.scenarios.explore;

import org.jspecify.annotations.NullMarked;
