package io.towtank.core.model;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A version by semver.org 2.0.0. Build metadata plays no part in order or equality, and is dropped. */
public record Semver(long major, long minor, long patch, List<String> preRelease) implements Comparable<Semver> {
    private static final String NUMBER = "(0|[1-9]\\d{0,17})";
    private static final Pattern FORMAT =
            Pattern.compile(NUMBER + "\\." + NUMBER + "\\." + NUMBER + "(?:-([0-9A-Za-z.-]+))?(?:\\+[0-9A-Za-z.-]+)?");

    /** Throws {@code BadInputException} for text that is no version. */
    public static Semver parse(String text) {
        Matcher parts = FORMAT.matcher(text);
        boolean matches = parts.matches();
        List<String> preRelease =
                matches && parts.group(4) != null ? List.of(parts.group(4).split("\\.", -1)) : List.of();
        if (!matches || preRelease.stream().anyMatch(part -> part.matches("|0\\d+"))) {
            throw new BadInputException("\"" + text + "\" is no semantic version, such as 1.2.3");
        }
        return new Semver(
                Long.parseLong(parts.group(1)),
                Long.parseLong(parts.group(2)),
                Long.parseLong(parts.group(3)),
                preRelease);
    }

    /** As {@link #parse}, but allows a leading {@code v}, leading zeros, and a missing minor or patch number. */
    public static Semver parseLeniently(String text) {
        List<String> parts = new ArrayList<>(List.of(text.replaceFirst("^v", "").split("\\.", 3)));
        parts.replaceAll(part -> part.replaceFirst("^0+(?=\\d)", ""));
        while (parts.size() < 3) {
            parts.add("0");
        }
        return parse(String.join(".", parts));
    }

    @Override
    public int compareTo(Semver other) {
        int order =
                Arrays.compare(new long[] {major, minor, patch}, new long[] {other.major, other.minor, other.patch});
        if (order != 0 || preRelease.isEmpty() || other.preRelease.isEmpty()) {
            return order != 0 ? order : Boolean.compare(preRelease.isEmpty(), other.preRelease.isEmpty());
        }
        return Arrays.compare(
                preRelease.toArray(String[]::new), other.preRelease.toArray(String[]::new), Semver::compareIdentifiers);
    }

    /** Numbers compare by value, and come before words. */
    private static int compareIdentifiers(String first, String second) {
        boolean firstIsNumber = first.matches("\\d+");
        boolean secondIsNumber = second.matches("\\d+");
        if (firstIsNumber && secondIsNumber) {
            return new BigInteger(first).compareTo(new BigInteger(second));
        }
        return firstIsNumber == secondIsNumber ? first.compareTo(second) : firstIsNumber ? -1 : 1;
    }
}
