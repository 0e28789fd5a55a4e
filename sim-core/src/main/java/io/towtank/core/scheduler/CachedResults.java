package io.towtank.core.scheduler;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The results of some node-local filters, or scores, by node index. Each holds for one version of its node. */
final class CachedResults {
    /** Filling the arrays pays only for a pod that keeps coming. */
    private static final int USES_BEFORE_CACHING = 4;

    long[] versions = {};

    /** The sum of the scores, or the position of the filter that gave the rejection. */
    long[] values = {};

    @Nullable
    Rejection[] rejections = {};

    /** The filters' results for whole blocks. */
    @Nullable
    Block[] blocks = {};

    private int uses;

    record Block(long version, long passed, @Nullable Refusal refusals) {}

    /** Counts a use, and makes room for all nodes. Returns false while the pod is too rare to cache. */
    boolean use(int indexLimit) {
        uses = Math.min(uses + 1, USES_BEFORE_CACHING);
        if (uses == USES_BEFORE_CACHING && versions.length < indexLimit) {
            versions = Arrays.copyOf(versions, withHeadroom(indexLimit));
            values = Arrays.copyOf(values, versions.length);
            rejections = Arrays.copyOf(rejections, versions.length);
            blocks = Arrays.copyOf(blocks, NodeSet.blocksFor(versions.length));
        }
        return uses == USES_BEFORE_CACHING;
    }

    static int withHeadroom(int length) {
        return length + length / 8;
    }
}
