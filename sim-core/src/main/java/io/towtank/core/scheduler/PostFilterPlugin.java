package io.towtank.core.scheduler;

/** Acts when no node fits, as preemption does. The plugins are asked in turn until one nominates a node. */
@FunctionalInterface
public interface PostFilterPlugin extends Plugin {
    /** Called in each attempt in which every node was refused. */
    PostFilterResult postFilter(FailedAttempt attempt);
}
