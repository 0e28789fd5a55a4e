package io.towtank.scenarios.operator;

/** An operator's {@code main}. It is called at each start, so it must make all of the operator's state anew. */
@FunctionalInterface
public interface OperatorProgram {
    /** Starts informers and timers, and returns. */
    void start(OperatorProcess process);
}
