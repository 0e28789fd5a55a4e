package io.towtank.scenarios.rewind;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What an array or one of the JDK's collections held, and in which order. */
interface SavedContents {
    /** Writes to the container only if it has changed. */
    void restore();

    @SuppressWarnings("unchecked") // A container only gets back what it held.
    static SavedContents of(Object container) {
        if (container instanceof Map<?, ?> map) {
            return new OfMap((Map<@Nullable Object, @Nullable Object>) map);
        }
        if (container instanceof Collection<?> collection) {
            return new OfCollection((Collection<@Nullable Object>) collection);
        }
        if (container instanceof BitSet bits) {
            return new OfBits(bits, (BitSet) bits.clone());
        }
        return new OfArray(container);
    }

    /** The objects in a container. Those of a map are each key, followed by its value. */
    static @Nullable Object[] elementsOf(Object container) {
        if (container instanceof Collection<?> collection) {
            return collection.toArray();
        }
        if (container instanceof Object[] array) {
            return array;
        }
        List<@Nullable Object> elements = new ArrayList<>();
        if (container instanceof Map<?, ?> map) {
            map.forEach((key, value) -> {
                elements.add(key);
                elements.add(value);
            });
        } else if (container instanceof Map.Entry<?, ?> entry) {
            elements.add(entry.getKey());
            elements.add(entry.getValue());
        } else if (container instanceof Optional<?> optional) {
            optional.ifPresent(elements::add);
        }
        return elements.toArray();
    }

    final class OfCollection implements SavedContents, Consumer<@Nullable Object> {
        private final Collection<@Nullable Object> collection;
        private @Nullable Object[] saved;
        private int matched;

        OfCollection(Collection<@Nullable Object> collection) {
            this.collection = collection;
            this.saved = collection.toArray();
        }

        @Override
        public void restore() {
            if (collection.size() == saved.length) {
                matched = 0;
                if (saved.length > 0) {
                    collection.forEach(this);
                }
                if (matched == saved.length) {
                    return;
                }
            }
            collection.clear();
            Collections.addAll(collection, saved);
            // A hash table that has grown has another order.
            saved = collection.toArray();
        }

        @Override
        public void accept(@Nullable Object element) {
            matched += element == saved[matched] ? 1 : 0;
        }
    }

    final class OfMap implements SavedContents, BiConsumer<@Nullable Object, @Nullable Object> {
        private final Map<@Nullable Object, @Nullable Object> map;
        private @Nullable Object[] saved;
        private int matched;

        OfMap(Map<@Nullable Object, @Nullable Object> map) {
            this.map = map;
            this.saved = elementsOf(map);
        }

        @Override
        public void restore() {
            if (2 * map.size() == saved.length) {
                matched = 0;
                if (saved.length > 0) {
                    map.forEach(this);
                }
                if (matched == saved.length) {
                    return;
                }
            }
            map.clear();
            for (int i = 0; i < saved.length; i += 2) {
                map.put(saved[i], saved[i + 1]);
            }
            // A hash table that has grown has another order.
            saved = elementsOf(map);
        }

        @Override
        public void accept(@Nullable Object key, @Nullable Object value) {
            matched += key == saved[matched] && value == saved[matched + 1] ? 2 : 0;
        }
    }

    record OfBits(BitSet container, BitSet saved) implements SavedContents {
        @Override
        public void restore() {
            if (!container.equals(saved)) {
                container.clear();
                container.or(saved);
            }
        }
    }

    final class OfArray implements SavedContents {
        private final Object array;
        private final Object saved;
        private final int length;

        OfArray(Object array) {
            this.array = array;
            this.length = Array.getLength(array);
            this.saved = Array.newInstance(array.getClass().getComponentType(), length);
            System.arraycopy(array, 0, saved, 0, length);
        }

        @Override
        public void restore() {
            if (!isIntact()) {
                System.arraycopy(saved, 0, array, 0, length);
            }
        }

        private boolean isIntact() {
            if (array instanceof Object[] now && saved instanceof Object[] then) {
                int same = 0;
                while (same < length && now[same] == then[same]) {
                    same++;
                }
                return same == length;
            }
            return Objects.deepEquals(array, saved);
        }
    }
}
