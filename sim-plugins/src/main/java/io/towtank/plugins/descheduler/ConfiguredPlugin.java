package io.towtank.plugins.descheduler;

import io.towtank.core.model.Pod;
import java.util.Comparator;
import java.util.function.Predicate;

/** A plugin with its args. A profile calls only the methods of extension points that the plugin implements. */
record ConfiguredPlugin<A extends Record>(DeschedulerPlugin<A> plugin, A args) {
    void deschedule(Pass pass) {
        ((DescheduleStrategy<A>) plugin).deschedule(args, pass);
    }

    void balance(Pass pass) {
        ((BalanceStrategy<A>) plugin).balance(args, pass);
    }

    Predicate<Pod> filter(Pass pass) {
        return ((EvictionFilter<A>) plugin).filter(args, pass);
    }

    Predicate<Pod> preEvictionFilter(Pass pass) {
        return ((PreEvictionFilter<A>) plugin).preEvictionFilter(args, pass);
    }

    Comparator<Pod> order(Pass pass) {
        return ((EvictionOrder<A>) plugin).order(args, pass);
    }
}
