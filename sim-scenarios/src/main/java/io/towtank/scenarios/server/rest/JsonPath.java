package io.towtank.scenarios.server.rest;

import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Fields;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The part of kubectl's JSONPath that printer columns use: fields, {@code [0]}, {@code [*]} and {@code [?(@.a=="b")]}. */
public final class JsonPath {
    private static final Pattern STEP =
            Pattern.compile("\\.?(?<field>(?:\\\\.|[^.\\[\\\\])++)|\\[(?<index>\\d{1,9}|\\*)]|\\['(?<quoted>[^']*)']"
                    + "|\\[\\?\\(@(?<path>[^= ]+) *== *[\"']?(?<value>[^\"')]*)[\"']?\\)]");

    private JsonPath() {}

    /** All that the path leads to; nothing if it cannot be understood. */
    public static List<Object> all(Object root, String path) {
        List<Object> found = List.of(root);
        Matcher step = STEP.matcher(path);
        for (int at = 0; at < path.length(); at = step.end()) {
            if (!step.region(at, path.length()).lookingAt()) {
                return List.of();
            }
            List<Object> next = new ArrayList<>();
            found.forEach(value -> follow(value, step, next));
            found = next;
        }
        return found;
    }

    /** The values, joined by commas. */
    public static String text(Object root, String path, String otherwise) {
        List<String> texts = all(root, path).stream()
                .map(value -> value instanceof String text ? text : Json.text(value))
                .toList();
        return texts.isEmpty() || texts.equals(List.of("")) ? otherwise : String.join(",", texts);
    }

    /** 0 where there is no whole number. */
    public static long number(Object root, String path) {
        return all(root, path).stream().findFirst().orElse(0L) instanceof Long whole ? whole : 0;
    }

    private static void follow(Object value, Matcher step, List<Object> into) {
        String field = step.group("field") != null ? step.group("field").replace("\\", "") : step.group("quoted");
        if (field != null) {
            Object inner = value instanceof Fields fields ? fields.get(field) : null;
            if (inner != null) {
                into.add(inner);
            }
        } else if (value instanceof List<?> list) {
            String index = step.group("index");
            for (int i = 0; i < list.size(); i++) {
                if (index == null
                        ? text(list.get(i), step.group("path"), "").equals(step.group("value"))
                        : index.equals("*") || Integer.parseInt(index) == i) {
                    into.add(list.get(i));
                }
            }
        }
    }
}
