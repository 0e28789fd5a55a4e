package io.towtank.plugins.descheduler;

/** The extension point {@code deschedule}: a strategy that judges each pod by itself. */
public interface DescheduleStrategy<A extends Record> extends DeschedulerPlugin<A> {
    void deschedule(A args, Pass pass);
}
