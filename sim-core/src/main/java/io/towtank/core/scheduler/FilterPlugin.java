package io.towtank.core.scheduler;

import io.towtank.core.model.Pod;

/** Upstream's pre-filter and filter. */
@FunctionalInterface
public interface FilterPlugin extends Plugin {
    /** Works out, once for each attempt, how the nodes are filtered for this pod. */
    Filtering prepareFilter(Pod pod);
}
