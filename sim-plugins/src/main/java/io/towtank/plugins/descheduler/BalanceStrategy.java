package io.towtank.plugins.descheduler;

/** The extension point {@code balance}: a strategy that judges pods as a group, after every {@link DescheduleStrategy}. */
public interface BalanceStrategy<A extends Record> extends DeschedulerPlugin<A> {
    void balance(A args, Pass pass);
}
