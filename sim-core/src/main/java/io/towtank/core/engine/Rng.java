package io.towtank.core.engine;

import java.util.Collections;
import java.util.List;

/** A stream of random numbers (SplitMix64). Its draws are the same on every JDK, which the JDK's own do not promise. */
public final class Rng {
    private static final long GOLDEN_GAMMA = 0x9e3779b97f4a7c15L;

    private long state;

    private Rng(long state) {
        this.state = state;
    }

    /** The stream that this seed gives to this name. Streams of different names are independent. */
    public static Rng of(long seed, String name) {
        long state = mix(seed + GOLDEN_GAMMA);
        for (int i = 0; i < name.length(); i++) {
            state = (state ^ name.charAt(i)) * 0x100000001b3L;
        }
        return new Rng(mix(state));
    }

    /** Scrambles a number, so that each bit of it affects every bit of the result. */
    public static long mix(long value) {
        long z = (value ^ (value >>> 30)) * 0xbf58476d1ce4e5b9L;
        z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
        return z ^ (z >>> 31);
    }

    public long nextLong() {
        state += GOLDEN_GAMMA;
        return mix(state);
    }

    /** A number from 0 up to, but not including, the bound. */
    public long nextLong(long bound) {
        if (bound <= 0) {
            throw new IllegalArgumentException("the bound must be positive, but is " + bound);
        }
        return (nextLong() >>> 1) % bound;
    }

    /** A number from 0 up to, but not including, the bound. */
    public int nextInt(int bound) {
        return (int) nextLong(bound);
    }

    public double nextDouble() {
        return (nextLong() >>> 11) * 0x1.0p-53;
    }

    public <T> T pick(List<T> list) {
        return list.get(nextInt(list.size()));
    }

    public void shuffle(List<?> list) {
        for (int i = list.size() - 1; i > 0; i--) {
            Collections.swap(list, i, nextInt(i + 1));
        }
    }
}
