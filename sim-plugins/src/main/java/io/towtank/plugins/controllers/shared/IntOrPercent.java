package io.towtank.plugins.controllers.shared;

import io.towtank.core.model.Fields;
import java.util.Objects;

/** A number of pods, or a percentage of them, as {@code maxSurge} and {@code minAvailable} are. */
public record IntOrPercent(long amount, boolean isPercent) {
    public static IntOrPercent of(Fields parent, String key, Object otherwise) {
        Object value = Objects.requireNonNullElse(parent.get(key), otherwise);
        if (value instanceof Number number) {
            return new IntOrPercent(number.intValue(), false);
        }
        if (value instanceof String text && text.matches("[0-9]{1,9}%")) {
            return new IntOrPercent(Long.parseLong(text.substring(0, text.length() - 1)), true);
        }
        throw Fields.mismatch("a number or a percentage", value).under(key);
    }

    public int roundedUp(int total) {
        return (int) Math.min(Integer.MAX_VALUE, isPercent ? (amount * total + 99) / 100 : amount);
    }

    public int roundedDown(int total) {
        return (int) Math.min(Integer.MAX_VALUE, isPercent ? amount * total / 100 : amount);
    }
}
