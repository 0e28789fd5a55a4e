package io.towtank.core.engine;

/** A task that is set to run at a moment of virtual time. */
public interface Timer {
    long time();

    boolean isPending();

    void cancel();
}
