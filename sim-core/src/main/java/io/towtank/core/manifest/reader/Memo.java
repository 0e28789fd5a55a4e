package io.towtank.core.manifest.reader;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A bounded cache of two generations. An entry that is not read for a whole generation is evicted. */
public final class Memo<K, V> {
    private static final int GENERATION = 4096;

    private Map<K, V> young = new HashMap<>();
    private Map<K, V> old = Map.of();

    public Memo() {}

    public @Nullable V get(K key) {
        V value = young.get(key);
        if (value == null) {
            value = old.get(key);
            if (value != null) {
                put(key, value);
            }
        }
        return value;
    }

    public void put(K key, V value) {
        if (young.size() == GENERATION) {
            old = young;
            young = new HashMap<>(2 * GENERATION);
        }
        young.put(key, value);
    }
}
