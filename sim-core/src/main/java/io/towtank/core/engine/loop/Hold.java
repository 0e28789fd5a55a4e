package io.towtank.core.engine.loop;

/**
 * A delivery that the hunting mode held back. What followed it on the same watch or connection waited behind it.
 *
 * @param time when it was sent, in nanoseconds since the epoch
 * @param span the nanoseconds that were added to its latency
 * @param actor whose watch or call it was
 * @param channel as in {@code watch (pods)}; or {@code call (mirrorPod)}, after the name of its latency
 */
public record Hold(long time, long span, String actor, String channel) {}
