package io.towtank.core.scheduler;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The nodes of one block that a filter refused for the same reason. The refusals of a block form a linked list.
 *
 * @param filter its position among the {@link PreparedFilters}
 */
record Refusal(
        long nodes,
        Rejection rejection,
        int filter,
        @Nullable Refusal next) {
    /** Returns the list with those nodes added. */
    static Refusal add(@Nullable Refusal list, long nodes, Rejection rejection, int filter) {
        return list != null && list.filter == filter && list.rejection.equals(rejection)
                ? new Refusal(list.nodes | nodes, rejection, filter, list.next)
                : new Refusal(nodes, rejection, filter, list);
    }

    static @Nullable Refusal find(@Nullable Refusal[] byBlock, int index) {
        int block = NodeSet.blockOf(index);
        Refusal refusal = block < byBlock.length ? byBlock[block] : null;
        while (refusal != null && (refusal.nodes & 1L << index) == 0) {
            refusal = refusal.next;
        }
        return refusal;
    }

    /** Written out, because linking a record's own slows every start. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Refusal that
                && nodes == that.nodes
                && filter == that.filter
                && rejection.equals(that.rejection)
                && Objects.equals(next, that.next);
    }

    @Override
    public int hashCode() {
        return Long.hashCode(nodes);
    }
}
