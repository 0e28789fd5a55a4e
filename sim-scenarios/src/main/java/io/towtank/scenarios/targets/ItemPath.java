package io.towtank.scenarios.targets;

import io.towtank.core.manifest.Input;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A way into an object: {@code spec.containers[0].image}, {@code labels[a.b/c]}, {@code conditions[type=Ready]}. */
public record ItemPath(String text, List<String> parts) {
    private static final Pattern PART = Pattern.compile("\\.?([^.\\[\\]]+)|\\[[\"']?([^\\]\"']+)[\"']?]");

    public static ItemPath read(Input path) {
        return path.parsed(() -> parse(path.string()));
    }

    public static ItemPath parse(String text) {
        List<String> parts = new ArrayList<>();
        Matcher part = PART.matcher(text);
        int end = 0;
        do {
            if (!part.region(end, text.length()).lookingAt()) {
                throw new BadInputException(
                        "\"" + text + "\" is not a path such as status.conditions[type=Ready].status");
            }
            parts.add(part.group(part.group(1) == null ? 2 : 1));
            end = part.end();
        } while (end < text.length());
        return new ItemPath(text, List.copyOf(parts));
    }

    public @Nullable Object valueIn(Fields object) {
        Object value = object;
        for (String part : parts) {
            if (value instanceof Fields fields) {
                value = fields.get(part);
            } else {
                value = value instanceof List<?> list && indexOf(list, part) >= 0
                        ? list.get(indexOf(list, part))
                        : null;
            }
        }
        return Fields.NULL.equals(value) ? null : value;
    }

    /** A copy with that value here. Missing objects on the way are created, but an item of a list must be there. */
    public Fields with(Fields object, Object value) {
        return (Fields) replaced(object, 0, value);
    }

    private Object replaced(@Nullable Object node, int depth, Object value) {
        if (depth == parts.size()) {
            return value;
        }
        String part = parts.get(depth);
        if (node instanceof List<?> list && indexOf(list, part) >= 0) {
            List<Object> copy = new ArrayList<>(list);
            int index = indexOf(list, part);
            copy.set(index, replaced(list.get(index), depth + 1, value));
            return copy;
        }
        Object present = node == null && !part.matches("\\d+|.*=.*") ? Fields.EMPTY : node;
        if (!(present instanceof Fields fields)) {
            throw new BadInputException(
                    "\"" + text + "\" leads nowhere: " + parts.get(depth - 1) + " has no [" + part + "]");
        }
        return fields.with(part, replaced(fields.get(part), depth + 1, value));
    }

    private static int indexOf(List<?> list, String part) {
        int sign = part.indexOf('=');
        for (int i = 0; i < list.size(); i++) {
            boolean meant = sign < 0
                    ? part.equals(Integer.toString(i))
                    : list.get(i) instanceof Fields item
                            && part.substring(sign + 1).equals(String.valueOf(item.get(part.substring(0, sign))));
            if (meant) {
                return i;
            }
        }
        return -1;
    }
}
