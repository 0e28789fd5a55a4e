package io.towtank.core.engine;

/**
 * A delay that a {@link Timing} can set by name.
 *
 * @param name its key under {@code timing} in a scenario
 * @param realistic its range in the realistic preset; in the instant preset it is zero
 */
public record Latency(String name, Range realistic) {}
