package io.towtank.core.scheduler;

import io.towtank.core.model.Pod;
import java.util.List;

/** Upstream's pre-score, score and normalize. It is asked only when two or more nodes passed the filters. */
@FunctionalInterface
public interface ScorePlugin extends Plugin {
    /** Works out, once for each attempt, how those nodes are scored for this pod. */
    Scoring prepareScore(Pod pod, List<NodeInfo> feasible);
}
