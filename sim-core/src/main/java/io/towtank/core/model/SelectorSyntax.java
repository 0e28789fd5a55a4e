package io.towtank.core.model;

import io.towtank.core.model.Requirement.Operator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

final class SelectorSyntax {
    private static final Pattern REQUIREMENT = Pattern.compile("\\s*+(?<not>!)?\\s*+(?<key>[A-Za-z0-9][\\w./-]*+)"
            + "(?:\\s*+(?<sign>==|!=|=|<|>)\\s*+(?<value>[\\w.-]*+)"
            + "|\\s++(?<word>in|notin)\\s*+\\((?<values>[\\w.,\\s-]*+)\\))?"
            + "\\s*+(?:,(?!\\s*+\\z)|\\z)");

    private SelectorSyntax() {}

    static List<Requirement> parse(String text) {
        List<Requirement> all = new ArrayList<>();
        Matcher next = REQUIREMENT.matcher(text);
        for (int end = text.isBlank() ? text.length() : 0; end < text.length(); end = next.end()) {
            if (!next.region(end, text.length()).lookingAt()) {
                throw malformed(text);
            }
            all.add(requirement(next, text));
        }
        return all;
    }

    private static Requirement requirement(Matcher parts, String text) {
        String key = parts.group("key");
        String sign = parts.group("sign");
        String word = parts.group("word");
        boolean negated = parts.group("not") != null;
        if (sign == null && word == null) {
            return new Requirement(key, negated ? Operator.DOES_NOT_EXIST : Operator.EXISTS, List.of());
        }
        if (negated) {
            throw malformed(text);
        }
        if (word != null) {
            List<String> values = Arrays.stream(parts.group("values").split(",", -1))
                    .map(String::strip)
                    .toList();
            if (values.stream().anyMatch(value -> value.chars().anyMatch(Character::isWhitespace))) {
                throw malformed(text);
            }
            return new Requirement(key, word.equals("in") ? Operator.IN : Operator.NOT_IN, values);
        }
        Operator operator =
                switch (sign) {
                    case "!=" -> Operator.NOT_IN;
                    case "<" -> Operator.LT;
                    case ">" -> Operator.GT;
                    default -> Operator.IN;
                };
        String value = parts.group("value");
        if ((operator == Operator.LT || operator == Operator.GT) && !value.matches("\\d{1,18}")) {
            throw malformed(text);
        }
        return new Requirement(key, operator, List.of(value));
    }

    private static BadInputException malformed(String text) {
        return new BadInputException("\"" + text + "\" is not a selector such as app=web,tier in (a,b),!canary");
    }
}
