package io.towtank.core.actor;

/** An index that is built at its first use. Where many runs share one start, it is built once, before them. */
public interface LazyIndex {
    /** Builds it now, which must change no decision. */
    void build();
}
