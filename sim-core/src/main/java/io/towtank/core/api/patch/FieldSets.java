package io.towtank.core.api.patch;

import io.towtank.core.model.Fields;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Sets of the fields that a manager can own. A path is a list of steps such as {@code f:spec} and {@code k:{"name":"a"}}. */
final class FieldSets {
    /** Stands for the value of an object or list whose parts have paths of their own. */
    private static final Object PARTS = new Object();

    private static final List<String> OWNED_METADATA =
            List.of("labels", "annotations", "finalizers", "ownerReferences", "generateName");

    private FieldSets() {}

    /** The paths whose values were added or changed. */
    static Set<List<String>> changed(MergeRules root, Fields before, Fields after) {
        Map<List<String>, Object> old = values(root, before, true);
        Set<List<String>> changed = new LinkedHashSet<>();
        values(root, after, true).forEach((path, value) -> {
            if (!value.equals(old.get(path))) {
                changed.add(path);
            }
        });
        return changed;
    }

    static Set<List<String>> all(MergeRules root, Fields object) {
        return values(root, object, true).keySet();
    }

    /** What comes to be owned by applying the object: not the objects and lists that only hold what it states. */
    static Set<List<String>> stated(MergeRules root, Fields object) {
        return values(root, object, false).keySet();
    }

    /** The live value with what is applied. */
    static Object merge(MergeRules rules, @Nullable Object live, Object applied) {
        if (live instanceof Fields old && applied instanceof Fields given && !rules.isAtomicObject()) {
            Fields.Builder merged = Fields.builder().putAll(old);
            given.forEach((key, value) -> merged.put(key, merge(rules.field(key), old.get(key), value)));
            return merged.build();
        }
        if (!(live instanceof List<?> old && applied instanceof List<?> given && rules.isGranularList())) {
            return applied;
        }
        Map<String, Object> existing = new LinkedHashMap<>();
        old.forEach(element -> existing.put(rules.step(element), element));
        Map<String, Object> stated = new LinkedHashMap<>();
        given.forEach(element ->
                stated.put(rules.step(element), merge(rules.element(), existing.get(rules.step(element)), element)));
        // The applied elements take their given order, around the others, which keep their places.
        List<Object> merged = new ArrayList<>();
        var next = stated.entrySet().iterator();
        existing.forEach((step, element) -> {
            if (!stated.containsKey(step)) {
                merged.add(element);
            }
            for (boolean placed = !stated.containsKey(step); !placed && next.hasNext(); ) {
                Map.Entry<String, Object> entry = next.next();
                merged.add(entry.getValue());
                placed = existing.containsKey(entry.getKey());
            }
        });
        next.forEachRemaining(entry -> merged.add(entry.getValue()));
        return merged;
    }

    /** The object without the paths that were given up, unless they or something inside them is still owned. */
    static Fields without(MergeRules root, Fields object, Set<List<String>> givenUp, Set<List<String>> owned) {
        Set<List<String>> holding = new LinkedHashSet<>();
        owned.forEach(path -> {
            for (int length = 1; length <= path.size(); length++) {
                // An element goes with its owner, even if others have set fields in it.
                if (length == path.size() || path.get(length - 1).startsWith("f:")) {
                    holding.add(path.subList(0, length));
                }
            }
        });
        Set<List<String>> dropped = new LinkedHashSet<>(givenUp);
        dropped.removeAll(holding);
        return prune(root, object, List.of(), dropped, List.of()) instanceof Fields pruned ? pruned : object;
    }

    /** The paths as {@code fieldsV1}. */
    static Fields toFields(Collection<List<String>> paths) {
        Map<String, List<List<String>>> byStep = new TreeMap<>();
        paths.stream()
                .filter(path -> !path.isEmpty())
                .forEach(path -> byStep.computeIfAbsent(path.get(0), step -> new ArrayList<>())
                        .add(path.subList(1, path.size())));
        Fields.Builder fields =
                Fields.builder().put(".", !byStep.isEmpty() && paths.contains(List.<String>of()) ? Fields.EMPTY : null);
        byStep.forEach((step, rests) -> fields.put(step, toFields(rests)));
        return fields.build();
    }

    static Set<List<String>> fromFields(Fields fieldsV1) {
        Set<List<String>> paths = new LinkedHashSet<>();
        read(fieldsV1, List.of(), paths);
        return paths;
    }

    /** As a conflict's message shows it: {@code .spec.containers[name="a"].image}. */
    static String text(List<String> path) {
        StringBuilder text = new StringBuilder();
        for (String step : path) {
            String rest = step.substring(Math.min(2, step.length()));
            text.append(
                    step.startsWith("f:")
                            ? "." + rest
                            : step.startsWith("v:")
                                    ? "[=" + rest + "]"
                                    : "[" + rest.replaceAll("^\\{|}$", "").replaceAll("\"(\\w+)\":", "$1=") + "]");
        }
        return text.toString();
    }

    private static void read(Fields node, List<String> path, Set<List<String>> into) {
        if (!path.isEmpty() && (node.isEmpty() || node.has("."))) {
            into.add(path);
        }
        node.forEach((step, inner) -> {
            if (!step.equals(".") && inner instanceof Fields fields) {
                read(fields, down(path, step), into);
            }
        });
    }

    private static Map<List<String>, Object> values(MergeRules root, Fields object, boolean withHolders) {
        Map<List<String>, Object> values = new LinkedHashMap<>();
        object.forEach((key, value) -> {
            if (key.equals("metadata") && value instanceof Fields metadata) {
                metadata.forEach((part, inner) -> {
                    if (OWNED_METADATA.contains(part)) {
                        collect(
                                root.field(key).field(part),
                                inner,
                                List.of("f:metadata", "f:" + part),
                                withHolders,
                                values);
                    }
                });
            } else if (!key.equals("apiVersion") && !key.equals("kind")) {
                collect(root.field(key), value, List.of("f:" + key), withHolders, values);
            }
        });
        return values;
    }

    private static void collect(
            MergeRules rules, Object value, List<String> path, boolean withHolders, Map<List<String>, Object> into) {
        int known = into.size();
        if (value instanceof Fields fields && !rules.isAtomicObject()) {
            fields.forEach((key, inner) -> collect(rules.field(key), inner, down(path, "f:" + key), withHolders, into));
        } else if (value instanceof List<?> list && rules.isGranularList()) {
            list.forEach(
                    element -> collect(rules.element(), element, down(path, rules.step(element)), withHolders, into));
        } else {
            into.put(path, value);
            return;
        }
        if (withHolders || into.size() == known || !path.get(path.size() - 1).startsWith("f:")) {
            into.put(path, PARTS);
        }
    }

    /** Null for what is dropped, or has lost all its parts. An element that stays keeps the fields that name it. */
    private static @Nullable Object prune(
            MergeRules rules, Object value, List<String> path, Set<List<String>> dropped, List<String> keys) {
        if (dropped.contains(path)) {
            return null;
        } else if (value instanceof Fields fields && !fields.isEmpty() && !rules.isAtomicObject()) {
            Fields.Builder kept = Fields.builder();
            fields.forEach((key, inner) -> kept.put(
                    key,
                    keys.contains(key)
                            ? inner
                            : prune(rules.field(key), inner, down(path, "f:" + key), dropped, List.of())));
            return kept.size() == 0 ? null : kept.build();
        } else if (value instanceof List<?> list && !list.isEmpty() && rules.isGranularList()) {
            List<Object> kept = new ArrayList<>();
            for (Object element : list) {
                Object left = prune(rules.element(), element, down(path, rules.step(element)), dropped, rules.keys());
                if (left != null) {
                    kept.add(left);
                }
            }
            return kept.isEmpty() ? null : kept;
        }
        return value;
    }

    private static List<String> down(List<String> path, String step) {
        List<String> longer = new ArrayList<>(path);
        longer.add(step);
        return longer;
    }
}
