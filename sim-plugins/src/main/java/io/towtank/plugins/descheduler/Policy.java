package io.towtank.plugins.descheduler;

import io.towtank.core.api.Deletion;
import io.towtank.core.model.Selector;
import java.util.List;

/**
 * A {@code DeschedulerPolicy}, without the profiles that the real descheduler would skip. A limit that is not set is
 * {@code Long.MAX_VALUE}.
 */
record Policy(
        List<Profile> profiles,
        Selector nodeSelector,
        long maxTotal,
        long maxPerNode,
        long maxPerNamespace,
        boolean emitsFailureEvents,
        Deletion deletion) {

    /** Holds the plugins that are enabled at each extension point. */
    record Profile(
            String name,
            List<ConfiguredPlugin<?>> deschedule,
            List<ConfiguredPlugin<?>> balance,
            List<ConfiguredPlugin<?>> filters,
            List<ConfiguredPlugin<?>> preEvictionFilters,
            List<ConfiguredPlugin<?>> presort,
            List<ConfiguredPlugin<?>> sort) {}
}
