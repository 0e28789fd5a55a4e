package io.towtank.core.scheduler;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The local filters' and scores' results for one pod spec, by node index. Each holds for one version of its node. */
final class CachedResults {
    /** Filling the arrays pays only for a spec that keeps coming. */
    private static final int USES_BEFORE_KEEPING = 4;

    long[] filteredAt = {};

    @Nullable
    Rejection[] rejections = {};

    int[] rejectedAt = {};
    long[] scoredAt = {};
    long[] scores = {};

    private int uses;
    private long filterShape;
    private long scoreShape;
    private @Nullable Failure failure;

    private record Failure(PodSignature signature, long shape, long version, Diagnosis diagnosis) {}

    void use() {
        uses = Math.min(uses + 1, USES_BEFORE_KEEPING);
    }

    /** Makes ready for those filters, and tells whether results are kept. */
    boolean keepsFilters(long shape, int indexLimit) {
        if (uses < USES_BEFORE_KEEPING) {
            return false;
        }
        if (filteredAt.length < indexLimit) {
            int length = withHeadroom(indexLimit);
            filteredAt = Arrays.copyOf(filteredAt, length);
            rejections = Arrays.copyOf(rejections, length);
            rejectedAt = Arrays.copyOf(rejectedAt, length);
        }
        if (shape != filterShape) {
            filterShape = shape;
            Arrays.fill(filteredAt, 0);
        }
        return true;
    }

    /** Makes ready for the sum of those scores, and tells whether it is kept. */
    boolean keepsScores(long shape, int indexLimit) {
        if (uses < USES_BEFORE_KEEPING) {
            return false;
        }
        if (scoredAt.length < indexLimit) {
            scoredAt = Arrays.copyOf(scoredAt, withHeadroom(indexLimit));
            scores = Arrays.copyOf(scores, scoredAt.length);
        }
        if (shape != scoreShape) {
            scoreShape = shape;
            Arrays.fill(scoredAt, 0);
        }
        return true;
    }

    /** Why a like pod fitted nowhere, if nothing has changed since. */
    @Nullable
    Diagnosis knownFailure(PreparedFilters filters, long version) {
        boolean holds = failure != null
                && failure.version() == version
                && filters.isRepeatable()
                && failure.shape() == filters.shape()
                && failure.signature().equals(PodSignature.of(filters.pod()));
        return holds && failure != null ? failure.diagnosis() : null;
    }

    void failed(PreparedFilters filters, long version, Diagnosis diagnosis) {
        if (filters.isRepeatable()) {
            failure = new Failure(PodSignature.of(filters.pod()), filters.shape(), version, diagnosis);
        }
    }

    static int withHeadroom(int length) {
        return length + length / 8;
    }
}
