package io.towtank.core.scheduler;

/**
 * How a step that takes time reports its end, at once or later. Only the first report counts.
 *
 * <p>Towtank implements this interface, and may add methods to it: call it, but do not implement it.
 */
public interface Completion {
    /** The pod goes on to its next step. */
    void succeed();

    /** The pod gives up its room, and is tried again after its back-off. */
    void fail(String why);
}
