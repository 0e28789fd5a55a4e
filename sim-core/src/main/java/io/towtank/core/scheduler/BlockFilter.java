package io.towtank.core.scheduler;

/**
 * A filter that is asked about one node for all its peers. It must have no side effects and give no error. If it reads
 * only the {@linkplain Filtering.Reads#NODE node}, its answers are used again for any pod that has an equal filter.
 */
public interface BlockFilter extends NodeFilter, Peers {}
