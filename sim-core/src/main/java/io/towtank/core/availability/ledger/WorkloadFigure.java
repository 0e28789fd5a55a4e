package io.towtank.core.availability.ledger;

import io.towtank.core.model.Key;
import io.towtank.core.model.Pod;

/** A figure of a workload that wants some pods like the sample. */
@FunctionalInterface
public interface WorkloadFigure {
    int of(Key<?> workload, Pod sample, int wanted);
}
