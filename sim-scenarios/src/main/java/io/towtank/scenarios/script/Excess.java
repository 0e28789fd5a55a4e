package io.towtank.scenarios.script;

/**
 * How far a check is from holding, in what it counts: pods, events, or workloads that are down.
 *
 * @param before just before the last step that waited for rest
 * @param worst of an invariant, the most since then; of an expectation, what it found
 */
public record Excess(long before, long worst) {}
