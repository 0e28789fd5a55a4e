package io.towtank.core.model;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A path into {@link Fields}, in a subset of kubectl's JSONPath: {@code .a.b}, {@code ['a']}, {@code [0]} or {@code .0},
 * {@code [*]} and {@code [?(@.a=="b")]}. A path that cannot be parsed leads to nothing.
 */
public final class FieldPath {
    private static final Pattern STEP =
            Pattern.compile("\\.?(?<field>(?:\\\\.|[^.\\[\\\\])++)|\\[(?<index>\\d{1,9}|\\*)]|\\['(?<quoted>[^']*)']"
                    + "|\\[\\?\\(@(?<path>[^= ]+) *== *[\"']?(?<value>[^\"')]*)[\"']?\\)]");

    private final String text;
    private final List<Step> steps = new ArrayList<>();

    /** A key or an index; or, with a filter, the value that the filter must find in an element. */
    private record Step(String key, @Nullable FieldPath filter) {
        boolean selects(int index, Object element) {
            return filter == null
                    ? key.equals("*") || key.equals(Integer.toString(index))
                    : filter.text(element, "").equals(key);
        }
    }

    public FieldPath(String text) {
        this.text = text;
        Matcher step = STEP.matcher(text);
        for (int at = 0; at < text.length(); at = step.end()) {
            if (!step.region(at, text.length()).lookingAt()) {
                steps.clear();
                return;
            } else if (step.group("field") != null) {
                steps.add(new Step(step.group("field").replace("\\", ""), null));
            } else if (step.group("path") != null) {
                steps.add(new Step(step.group("value"), new FieldPath(step.group("path"))));
            } else {
                steps.add(new Step(step.group(step.group("index") != null ? "index" : "quoted"), null));
            }
        }
    }

    public List<Object> all(Object root) {
        List<Object> found = new ArrayList<>();
        if (!steps.isEmpty()) {
            collect(root, 0, found);
        }
        return found;
    }

    public @Nullable Object first(Object root) {
        List<Object> found = all(root);
        return found.isEmpty() ? null : found.get(0);
    }

    /** The values, joined by commas. */
    public String text(Object root, String otherwise) {
        String joined = all(root).stream().map(String::valueOf).collect(Collectors.joining(","));
        return joined.isEmpty() ? otherwise : joined;
    }

    /** 0 where there is no whole number. */
    public long number(Object root) {
        return first(root) instanceof Long whole ? whole : 0;
    }

    /** A copy with that value at this path, or for null without one. Missing objects on the way are created. */
    public Fields with(Fields root, @Nullable Object value) {
        return steps.isEmpty() ? root : (Fields) replaced(root, 0, value);
    }

    private void collect(@Nullable Object value, int depth, List<Object> found) {
        if (value != null && depth == steps.size()) {
            found.add(value);
        } else if (value instanceof Fields fields && steps.get(depth).filter() == null) {
            collect(fields.get(steps.get(depth).key()), depth + 1, found);
        } else if (value instanceof List<?> list) {
            for (int i = 0; i < list.size(); i++) {
                collect(steps.get(depth).selects(i, list.get(i)) ? list.get(i) : null, depth + 1, found);
            }
        }
    }

    private Object replaced(@Nullable Object node, int depth, @Nullable Object value) {
        Step step = steps.get(depth);
        boolean last = depth == steps.size() - 1;
        if (node instanceof List<?> list) {
            List<Object> copy = new ArrayList<>(list);
            for (int i = 0; i < list.size(); i++) {
                if (step.selects(i, list.get(i))) {
                    copy.set(i, !last ? replaced(list.get(i), depth + 1, value) : value == null ? Fields.NULL : value);
                }
            }
            return copy;
        }
        Fields fields = node instanceof Fields present ? present : Fields.EMPTY;
        return fields.with(step.key(), last ? value : replaced(fields.get(step.key()), depth + 1, value));
    }

    @Override
    public String toString() {
        return text;
    }
}
