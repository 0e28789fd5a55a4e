package io.towtank.plugins.descheduler;

import io.towtank.core.model.Pod;
import java.util.Comparator;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A plugin with its args. Each method gives {@code null} if the plugin does not have that extension point. */
record Configured<A extends Record>(DeschedulerPlugin<A> plugin, A args) {
    @Nullable
    Function<Pass, Runnable> deschedule() {
        return plugin instanceof DescheduleStrategy<A> strategy ? pass -> () -> strategy.deschedule(args, pass) : null;
    }

    @Nullable
    Function<Pass, Runnable> balance() {
        return plugin instanceof BalanceStrategy<A> strategy ? pass -> () -> strategy.balance(args, pass) : null;
    }

    @Nullable
    Function<Pass, Predicate<Pod>> filter() {
        return plugin instanceof EvictionFilter<A> filter ? pass -> filter.filter(args, pass) : null;
    }

    @Nullable
    Function<Pass, Predicate<Pod>> preEvictionFilter() {
        return plugin instanceof PreEvictionFilter<A> filter ? pass -> filter.preEvictionFilter(args, pass) : null;
    }

    @Nullable
    Function<Pass, Comparator<Pod>> order() {
        return plugin instanceof EvictionOrder<A> order ? pass -> order.order(args, pass) : null;
    }
}
