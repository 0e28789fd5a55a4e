package io.towtank.plugins.descheduler;

import io.towtank.core.api.Deletion;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Selector;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A {@code DeschedulerPolicy}, without the profiles that the real descheduler would skip. A limit that is not set is
 * {@code Long.MAX_VALUE}.
 */
record Policy(
        List<Profile> profiles,
        Selector nodeSelector,
        long mostInTotal,
        long mostPerNode,
        long mostPerNamespace,
        boolean tellsOfFailures,
        Deletion deletion) {

    /** A plugin at one extension point, with its args. */
    record Enabled<T>(String name, Function<Pass, T> start) {}

    /** A strategy starts as the code that runs it. */
    record Profile(
            String name,
            List<Enabled<Runnable>> deschedule,
            List<Enabled<Runnable>> balance,
            List<Enabled<Predicate<Pod>>> filters,
            List<Enabled<Predicate<Pod>>> preEvictionFilters,
            List<Enabled<Comparator<Pod>>> presort,
            List<Enabled<Comparator<Pod>>> sort) {}
}
