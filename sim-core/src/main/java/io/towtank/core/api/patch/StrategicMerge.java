package io.towtank.core.api.patch;

import io.towtank.core.api.rules.KindRules;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.text.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Merges a patch into an object. Given what was applied before, it is the three-way merge of {@code kubectl apply}. */
final class StrategicMerge {
    private static final String PATCH = "$patch";
    private static final String RETAIN_KEYS = "$retainKeys";
    private static final String ORDER = "$setElementOrder/";
    private static final String DELETE_FROM = "$deleteFromPrimitiveList/";

    private final @Nullable KindRules<?> kind;
    private final boolean strategic;
    private final boolean applying;

    /** Without a kind it is a JSON merge patch, which replaces every list whole. */
    StrategicMerge(@Nullable KindRules<?> kind, boolean applying) {
        this.kind = kind;
        this.strategic = kind != null;
        this.applying = applying;
    }

    private boolean is(String field, Predicate<MergeRules> test) {
        return kind != null && test.test(new MergeRules(kind, field, null));
    }

    private @Nullable String mergeKey(String list) {
        return kind == null ? null : new MergeRules(kind, list, null).patchKey();
    }

    /** The target with the patch, and without what only {@code applied} has. */
    Fields merge(Fields target, Fields patch, Fields applied) {
        String directive = strategic ? patch.string(PATCH, "merge") : "merge";
        List<String> directives = List.of("merge", "replace", "delete");
        if (!directives.contains(directive)) {
            throw new BadInputException(Words.unknown("directive", directive, directives)).under(PATCH);
        }
        Fields result = directive.equals("merge") ? target : Fields.EMPTY;
        for (String key : applied.keys()) {
            result = patch.has(key) ? result : result.without(key);
        }
        for (String key : patch.keys()) {
            try {
                if (!strategic || !key.startsWith("$")) {
                    result = result.with(key, value(key, result.get(key), patch.get(key), applied.get(key)));
                }
            } catch (BadInputException problem) {
                throw problem.under(key);
            }
        }
        return strategic ? directed(result, patch) : result;
    }

    private @Nullable Object value(
            String key, @Nullable Object target, @Nullable Object patch, @Nullable Object applied) {
        if (patch instanceof Fields fields) {
            if (strategic && "delete".equals(fields.get(PATCH))) {
                return null;
            }
            Fields merged =
                    merge(is(key, MergeRules::isReplaced) ? Fields.EMPTY : object(target), fields, object(applied));
            // A Deployment that goes over to Recreate must lose its defaulted rollingUpdate.
            return applying && strategic && key.equals("strategy") && !fields.isEmpty()
                    ? retained(merged, fields.keys())
                    : merged;
        }
        if (!(patch instanceof List<?> elements)) {
            return patch;
        }
        if (is(key, MergeRules::isSet)) {
            List<Object> union = new ArrayList<>(elements);
            list(target).stream()
                    .filter(each -> !elements.contains(each) && !list(applied).contains(each))
                    .forEach(union::add);
            return union;
        }
        String mergeKey = mergeKey(key);
        if (mergeKey != null) {
            return mergeList(key, mergeKey, list(target), elements, list(applied));
        }
        return elements.stream()
                .filter(each -> !Fields.NULL.equals(each))
                .map(each -> each instanceof Fields fields ? merge(Fields.EMPTY, fields, Fields.EMPTY) : each)
                .toList();
    }

    private List<Fields> mergeList(String name, String key, List<?> target, List<?> patch, List<?> applied) {
        List<Fields> patched = new ArrayList<>();
        List<Fields> untouched = new ArrayList<>();
        target.forEach(each -> untouched.add(object(each)));
        for (int i = 0; i < patch.size(); i++) {
            Fields element = object(patch.get(i));
            Object id = element.get(key);
            if (id == null && "replace".equals(element.get(PATCH))) {
                List<?> replacement =
                        patch.stream().filter(each -> !element.equals(each)).toList();
                return mergeList(name, key, List.of(), replacement, List.of());
            }
            try {
                if (id == null && !applying) {
                    throw new BadInputException("does not contain declared merge key: " + key);
                }
                Fields current = find(untouched, key, id);
                untouched.remove(current);
                if (!"delete".equals(element.get(PATCH))) {
                    Fields merged = merge(current, element, find(applied, key, id));
                    patched.add(applying && name.equals("volumes") ? retained(merged, element.keys()) : merged);
                }
            } catch (BadInputException problem) {
                throw problem.under("[" + i + "]");
            }
        }
        untouched.removeIf(each -> !find(applied, key, each.get(key)).isEmpty());
        return interleaved(patched, untouched, target, key);
    }

    /** The patch's elements in their order; one that it leaves alone stays before those that it was before. */
    private static List<Fields> interleaved(List<Fields> patched, List<Fields> untouched, List<?> target, String key) {
        List<Fields> all = new ArrayList<>();
        int next = 0;
        for (Fields element : patched) {
            int place = indexOf(target, key, element.get(key));
            while (next < untouched.size()
                    && indexOf(target, key, untouched.get(next).get(key)) < place) {
                all.add(untouched.get(next++));
            }
            all.add(element);
        }
        all.addAll(untouched.subList(next, untouched.size()));
        return all;
    }

    private Fields directed(Fields merged, Fields patch) {
        Fields result = patch.has(RETAIN_KEYS) ? retained(merged, patch.strings(RETAIN_KEYS)) : merged;
        for (String directive : patch.keys()) {
            String key = directive.substring(directive.indexOf('/') + 1);
            if (directive.startsWith(DELETE_FROM)) {
                List<Object> kept = new ArrayList<>(result.list(key));
                kept.removeAll(patch.list(directive));
                result = result.withUnlessZero(key, kept);
            } else if (directive.startsWith(ORDER)) {
                result = result.withUnlessZero(key, ordered(result.list(key), patch.list(directive), mergeKey(key)));
            }
        }
        return result;
    }

    /** The elements that the order names change places among themselves. */
    private static List<Object> ordered(List<?> elements, List<?> order, @Nullable String key) {
        List<Object> named = new ArrayList<>(elements);
        named.removeIf(each -> rank(each, order, key) < 0);
        named.sort(Comparator.comparingInt(each -> rank(each, order, key)));
        List<Object> all = new ArrayList<>();
        elements.forEach(each -> all.add(rank(each, order, key) < 0 ? each : named.remove(0)));
        return all;
    }

    private static int rank(Object element, List<?> order, @Nullable String key) {
        return key == null
                ? order.indexOf(element)
                : indexOf(order, key, object(element).get(key));
    }

    private static Fields retained(Fields fields, List<String> keys) {
        return fields.without(
                fields.keys().stream().filter(key -> !keys.contains(key)).toList());
    }

    private static Fields find(List<?> elements, String key, @Nullable Object id) {
        int index = indexOf(elements, key, id);
        return index < 0 ? Fields.EMPTY : object(elements.get(index));
    }

    private static int indexOf(List<?> elements, String key, @Nullable Object id) {
        for (int i = 0; i < elements.size(); i++) {
            if (Objects.equals(id, object(elements.get(i)).get(key))) {
                return i;
            }
        }
        return -1;
    }

    private static Fields object(@Nullable Object value) {
        return value instanceof Fields fields ? fields : Fields.EMPTY;
    }

    private static List<?> list(@Nullable Object value) {
        return value instanceof List<?> list ? list : List.of();
    }
}
