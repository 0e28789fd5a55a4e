package io.towtank.scenarios.checks;

import io.towtank.core.manifest.Input;
import io.towtank.core.model.Fields;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A way into an object: {@code spec.containers[0].image}, {@code labels[a.b/c]}, {@code conditions[type=Ready]}. */
record FieldPath(String text, List<String> parts) {
    private static final Pattern PART = Pattern.compile("\\.?([^.\\[\\]]+)|\\[[\"']?([^\\]\"']+)[\"']?]");

    static FieldPath read(Input path) {
        String text = path.string();
        List<String> parts = new ArrayList<>();
        Matcher part = PART.matcher(text);
        int end = 0;
        do {
            if (!part.region(end, text.length()).lookingAt()) {
                throw path.error("\"" + text + "\" is not a path such as status.conditions[type=Ready].status");
            }
            parts.add(part.group(part.group(1) == null ? 2 : 1));
            end = part.end();
        } while (end < text.length());
        return new FieldPath(text, List.copyOf(parts));
    }

    @Nullable
    Object valueIn(Fields object) {
        Object value = object;
        for (String part : parts) {
            if (value instanceof Fields fields) {
                value = fields.get(part);
            } else {
                value = value instanceof List<?> list ? element(list, part) : null;
            }
        }
        return Fields.NULL.equals(value) ? null : value;
    }

    private static @Nullable Object element(List<?> list, String part) {
        int sign = part.indexOf('=');
        for (int i = 0; i < list.size(); i++) {
            boolean meant = sign < 0
                    ? part.equals(Integer.toString(i))
                    : list.get(i) instanceof Fields item
                            && part.substring(sign + 1).equals(String.valueOf(item.get(part.substring(0, sign))));
            if (meant) {
                return list.get(i);
            }
        }
        return null;
    }
}
