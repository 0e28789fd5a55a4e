package io.towtank.core.api.store;

import io.towtank.core.api.View;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Groups the objects of a view by a value. */
final class ViewIndex<K, T extends ApiObject> implements View.Index<K, T> {
    private final Function<T, @Nullable K> valueOf;
    private final Map<K, Map<Key<?>, T>> groups = new HashMap<>();

    ViewIndex(Function<T, @Nullable K> valueOf) {
        this.valueOf = valueOf;
    }

    void changed(@Nullable T before, @Nullable T after) {
        K from = before == null ? null : valueOf.apply(before);
        K to = after == null ? null : valueOf.apply(after);
        if (before != null && from != null && !from.equals(to)) {
            groups.computeIfPresent(from, (value, group) -> {
                group.remove(before.key());
                return group.isEmpty() ? null : group;
            });
        }
        if (after != null && to != null) {
            groups.computeIfAbsent(to, value -> new LinkedHashMap<>(4)).put(after.key(), after);
        }
    }

    @Override
    public List<T> get(K value) {
        Map<Key<?>, T> group = groups.get(value);
        return group == null ? new ArrayList<>() : new ArrayList<>(group.values());
    }

    @Override
    public int count(K value) {
        Map<Key<?>, T> group = groups.get(value);
        return group == null ? 0 : group.size();
    }
}
