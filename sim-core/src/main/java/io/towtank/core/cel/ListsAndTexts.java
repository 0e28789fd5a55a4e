package io.towtank.core.cel;

import static io.towtank.core.cel.Functions.BOOL;
import static io.towtank.core.cel.Functions.INT;
import static io.towtank.core.cel.Functions.STRING;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.cel.common.types.OpaqueType;
import dev.cel.common.types.OptionalType;
import dev.cel.common.types.SimpleType;
import dev.cel.common.types.TypeParamType;
import io.towtank.core.api.rules.Formats;
import io.towtank.core.api.rules.NameRules;
import io.towtank.core.cel.Functions.ValueType;
import io.towtank.core.model.BadInputException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Kubernetes' functions for lists, regular expressions and named formats. */
record ListsAndTexts(Functions functions) {
    private static final ValueType<NamedFormat> FORMAT =
            new ValueType<>(OpaqueType.create("kubernetes.NamedFormat"), NamedFormat.class);

    private record NamedFormat(Consumer<String> check) {
        Optional<List<String>> validate(String text) {
            try {
                check.accept(text);
                return Optional.empty();
            } catch (BadInputException problem) {
                return Optional.of(List.of(problem.problem().replaceFirst("^Invalid value: \".*?\": ", "")));
            }
        }
    }

    void addLists() {
        ValueType<Object> element = new ValueType<>(TypeParamType.create("T"), Object.class);
        List<ValueType<?>> list = List.of(ValueType.listOf(element.declared()));
        List<ValueType<?>> search = List.of(list.get(0), element);
        functions.add("isSorted", true, BOOL, list, args -> sorted(args[0]).equals(new ArrayList<>((List<?>) args[0])));
        functions.add("min", true, element, list, args -> sorted(args[0]).get(0));
        functions.add("max", true, element, list, args -> sorted(args[0]).get(((List<?>) args[0]).size() - 1));
        functions.add(
                "sum",
                true,
                element,
                list,
                args -> ((List<?>) args[0])
                        .stream()
                                .map(Object.class::cast)
                                .reduce(ListsAndTexts::plus)
                                .orElse(0L));
        functions.add("indexOf", true, INT, search, args -> (long) ((List<?>) args[0]).indexOf(args[1]));
        functions.add("lastIndexOf", true, INT, search, args -> (long) ((List<?>) args[0]).lastIndexOf(args[1]));
    }

    private static List<?> sorted(Object list) {
        return ((List<?>) list).stream().sorted().toList();
    }

    private static Object plus(Object first, Object second) {
        if (first instanceof Duration span) {
            return span.plus((Duration) second);
        } else if (first instanceof Long whole) {
            return Math.addExact(whole, (Long) second);
        }
        return (Double) first + (Double) second;
    }

    void addSearches() {
        ValueType<?> texts = ValueType.listOf(SimpleType.STRING);
        functions.method(
                "find",
                STRING,
                STRING,
                STRING,
                (text, regex) -> findAll(text, regex, 1).stream().findFirst().orElse(""));
        functions.add(
                "findAll",
                true,
                texts,
                List.of(STRING, STRING),
                args -> findAll((String) args[0], (String) args[1], -1));
        functions.add(
                "findAll",
                true,
                texts,
                List.of(STRING, STRING, INT),
                args -> findAll((String) args[0], (String) args[1], (Long) args[2]));
    }

    private static List<String> findAll(String text, String regex, long most) {
        List<String> found = new ArrayList<>();
        Matcher matcher = Pattern.compile(regex).matcher(text);
        while (found.size() != most && matcher.find()) {
            found.add(matcher.group());
        }
        return found;
    }

    void addFormats() {
        Map<String, NamedFormat> formats = new LinkedHashMap<>();
        formats.put("dns1123Label", new NamedFormat(text -> NameRules.label("", text)));
        formats.put("dns1123Subdomain", new NamedFormat(text -> NameRules.subdomain("", text)));
        formats.put("dns1035Label", new NamedFormat(text -> NameRules.letterLabel("", text)));
        new LinkedHashMap<>(formats)
                .forEach((name, format) -> formats.put(
                        name + "Prefix",
                        new NamedFormat(text -> format.check().accept(text.replaceFirst("(?<=.)-$", "a")))));
        formats.put("qualifiedName", new NamedFormat(text -> NameRules.qualified("", text)));
        formats.put("labelValue", new NamedFormat(text -> NameRules.labelValue("", text)));
        for (String name : List.of("uri", "uuid", "byte", "date", "datetime")) {
            formats.put(name, new NamedFormat(text -> {
                if (!Formats.accepts(name, text)) {
                    throw new BadInputException("does not match the " + name + " format");
                }
            }));
        }
        formats.forEach((name, format) -> functions.add("format." + name, false, FORMAT, List.of(), args -> format));
        functions.add(
                "format.named",
                false,
                optional(FORMAT),
                List.of(STRING),
                args -> Optional.ofNullable(formats.get(args[0])));
        functions.add(
                "validate",
                true,
                optional(ValueType.listOf(SimpleType.STRING)),
                List.of(FORMAT, STRING),
                args -> ((NamedFormat) args[0]).validate((String) args[1]));
    }

    private static ValueType<?> optional(ValueType<?> value) {
        return new ValueType<>(OptionalType.create(value.declared()), Optional.class);
    }
}
