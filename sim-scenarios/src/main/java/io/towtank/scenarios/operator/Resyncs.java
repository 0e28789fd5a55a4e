package io.towtank.scenarios.operator;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.informers.impl.DefaultSharedIndexInformer;
import io.fabric8.kubernetes.client.informers.impl.cache.ProcessorListener;
import io.fabric8.kubernetes.client.informers.impl.cache.SharedProcessor;
import io.towtank.core.engine.Urgency;
import io.towtank.core.model.Times;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Resyncs a client's informers in virtual time, since fabric8 reads the wall clock to tell when one is due. It stands
 * in for the client's set of things to close, which each informer joins once it has started.
 */
final class Resyncs extends AbstractSet<AutoCloseable> {
    private final RunningProcess process;
    private final Set<AutoCloseable> open = new LinkedHashSet<>();

    Resyncs(RunningProcess process) {
        this.process = process;
    }

    @Override
    public boolean add(AutoCloseable member) {
        if (member instanceof DefaultSharedIndexInformer<?, ?> informer && informer.getFullResyncPeriod() > 0) {
            schedule(informer, 1);
        }
        return open.add(member);
    }

    private <T extends HasMetadata> void schedule(DefaultSharedIndexInformer<T, ?> informer, long round) {
        long period = informer.getFullResyncPeriod();
        process.at(process.context().now() + period * Times.MILLISECOND, Urgency.RETRY, () -> {
            if (!informer.isRunning()) {
                return;
            }
            SharedProcessor<T> processor = Internals.get(informer, "processor");
            List<ProcessorListener<T>> listeners = Internals.get(processor, "listeners");
            // A handler with a longer period of its own is resynced in the first round after that has passed.
            List<ProcessorListener<T>> due = listeners.stream()
                    .filter(each ->
                            each.isReSync() && round % ((each.getResyncPeriodInMillis() + period - 1) / period) == 0)
                    .toList();
            for (T object : informer.getStore().list()) {
                processor.distribute(
                        listener -> {
                            if (due.contains(listener)) {
                                listener.getHandler().onUpdate(object, object);
                            }
                        },
                        false);
            }
            schedule(informer, round + 1);
        });
    }

    @Override
    public Iterator<AutoCloseable> iterator() {
        return open.iterator();
    }

    @Override
    public int size() {
        return open.size();
    }
}
