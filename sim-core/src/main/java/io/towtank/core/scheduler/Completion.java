package io.towtank.core.scheduler;

/** How a step that takes time reports its end, at once or later. Only the first report counts. */
public interface Completion {
    void succeed();

    /** The pod gives up its room, and is tried again after its back-off. */
    void fail(String why);
}
