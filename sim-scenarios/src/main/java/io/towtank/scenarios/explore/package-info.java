/**
 * Plays scenarios over many seeds: to find races, to shrink them, and to compare fixes.
 *
 * <p>Start with {@link io.towtank.scenarios.explore.Sweep}. {@code RunTotals} sums up runs, the
 * {@code Shrinker} cuts a {@code Draft} for as long as its {@code FailureSignature} recurs, and a {@code MeasureCollector} measures a run.
 */
@NullMarked
package io.towtank.scenarios.explore;

import org.jspecify.annotations.NullMarked;
