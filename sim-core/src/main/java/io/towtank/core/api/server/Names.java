package io.towtank.core.api.server;

import io.towtank.core.engine.Rng;
import java.util.UUID;

/** The names and ids that the API server makes up. */
final class Names {
    /** Without vowels, so that no word comes out. */
    private static final String ALPHABET = "bcdfghjklmnpqrstvwxz2456789";

    private static final int SUFFIX_LENGTH = 5;
    private static final int LONGEST_PREFIX = 63 - SUFFIX_LENGTH;

    private Names() {}

    static String generate(String prefix, Rng random) {
        StringBuilder name = new StringBuilder().append(prefix, 0, Math.min(prefix.length(), LONGEST_PREFIX));
        for (int i = 0; i < SUFFIX_LENGTH; i++) {
            name.append(ALPHABET.charAt(random.nextInt(ALPHABET.length())));
        }
        return name.toString();
    }

    /** A name as valid or invalid as those that the prefix gives, without a draw. */
    static String sample(String prefix) {
        return prefix.substring(0, Math.min(prefix.length(), LONGEST_PREFIX)) + ALPHABET.substring(0, SUFFIX_LENGTH);
    }

    /** A version 4 UUID. Equal draws with different salts give different ones. */
    static String uid(Rng random, long salt) {
        long high = (random.nextLong() & ~0xf000L) | 0x4000L;
        long low = ((random.nextLong() ^ salt) >>> 2) | Long.MIN_VALUE;
        return new UUID(high, low).toString();
    }
}
