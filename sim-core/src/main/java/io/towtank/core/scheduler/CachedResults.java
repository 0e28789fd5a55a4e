package io.towtank.core.scheduler;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Caches the node-local filter and score results of one pod spec, by node index, each for one node version. */
final class CachedResults {
    /** Filling the arrays pays only for a spec that keeps coming. */
    private static final int USES_BEFORE_CACHING = 4;

    long[] filteredAt = {};

    @Nullable
    Rejection[] rejections = {};

    int[] rejectedAt = {};
    long[] scoredAt = {};
    long[] scores = {};

    private int uses;
    private long filterFingerprint;
    private long scoreFingerprint;
    private @Nullable Failure failure;

    private record Failure(PodSignature signature, long fingerprint, long version, Diagnosis diagnosis) {}

    void use() {
        uses = Math.min(uses + 1, USES_BEFORE_CACHING);
    }

    /** Prepares the cache for that set of filters. Returns false while the spec is too rare to cache. */
    boolean keepsFilters(long fingerprint, int indexLimit) {
        if (uses < USES_BEFORE_CACHING) {
            return false;
        }
        if (filteredAt.length < indexLimit) {
            int length = withHeadroom(indexLimit);
            filteredAt = Arrays.copyOf(filteredAt, length);
            rejections = Arrays.copyOf(rejections, length);
            rejectedAt = Arrays.copyOf(rejectedAt, length);
        }
        if (fingerprint != filterFingerprint) {
            filterFingerprint = fingerprint;
            Arrays.fill(filteredAt, 0);
        }
        return true;
    }

    /** Prepares the cache for that set of scores. Returns false while the spec is too rare to cache. */
    boolean keepsScores(long fingerprint, int indexLimit) {
        if (uses < USES_BEFORE_CACHING) {
            return false;
        }
        if (scoredAt.length < indexLimit) {
            scoredAt = Arrays.copyOf(scoredAt, withHeadroom(indexLimit));
            scores = Arrays.copyOf(scores, scoredAt.length);
        }
        if (fingerprint != scoreFingerprint) {
            scoreFingerprint = fingerprint;
            Arrays.fill(scoredAt, 0);
        }
        return true;
    }

    /** Returns the diagnosis of an equivalent pod that fitted nowhere, if nothing has changed since. */
    @Nullable
    Diagnosis knownFailure(PreparedFilters filters, long version) {
        boolean isValid = failure != null
                && failure.version() == version
                && filters.isRepeatable()
                && failure.fingerprint() == filters.fingerprint()
                && failure.signature().equals(PodSignature.of(filters.pod()));
        return isValid && failure != null ? failure.diagnosis() : null;
    }

    void failed(PreparedFilters filters, long version, Diagnosis diagnosis) {
        if (filters.isRepeatable()) {
            failure = new Failure(PodSignature.of(filters.pod()), filters.fingerprint(), version, diagnosis);
        }
    }

    static int withHeadroom(int length) {
        return length + length / 8;
    }
}
