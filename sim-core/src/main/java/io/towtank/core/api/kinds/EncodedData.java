package io.towtank.core.api.kinds;

import io.towtank.core.api.ApiException;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decodes the values of a Secret or a ConfigMap as the API server does. No message shows a value. */
public final class EncodedData {
    private EncodedData() {}

    /** The Secret with its {@code stringData} encoded into {@code data}. */
    public static Fields ofSecret(Fields secret) {
        Fields.Builder data = Fields.builder().putAll(base64(secret, "data"));
        strings(secret, secret.get("stringData"), "stringData")
                .forEach((key, text) -> data.put(key, encode(((String) text).getBytes(StandardCharsets.UTF_8))));
        return secret.without("stringData").withUnlessZero("data", data.build());
    }

    /** The ConfigMap with its {@code binaryData} encoded anew. */
    public static Fields ofConfigMap(Fields map) {
        return map.has("binaryData") ? map.with("binaryData", base64(map, "binaryData")) : map;
    }

    private static Fields base64(Fields object, String field) {
        Fields.Builder values = Fields.builder();
        entries(object, object.get(field), field).forEach((key, value) -> {
            String place = field + "[" + key + "]";
            if (value instanceof String text) {
                byte[] bytes = decode(text);
                if (bytes == null) {
                    throw undecodable(object, place, "illegal base64 data");
                }
                values.put(key, encode(bytes));
            } else if (value instanceof List<?> list && list.stream().allMatch(EncodedData::isByte)) {
                // Go also decodes bytes from a list of numbers.
                byte[] bytes = new byte[list.size()];
                for (int i = 0; i < bytes.length; i++) {
                    bytes[i] = ((Long) list.get(i)).byteValue();
                }
                values.put(key, encode(bytes));
            } else {
                throw mismatch(object, place, value, "[]uint8");
            }
        });
        return values.build();
    }

    /** The entries of a map of strings, which is at that field of the object. */
    static Fields strings(Fields object, @Nullable Object map, String field) {
        Fields values = entries(object, map, field);
        values.forEach((key, value) -> {
            if (!(value instanceof String)) {
                throw mismatch(object, field + "[" + key + "]", value, "string");
            }
        });
        return values;
    }

    private static Fields entries(Fields object, @Nullable Object map, String field) {
        if (map instanceof Fields values) {
            Fields.Builder given = Fields.builder();
            values.keys().forEach(key -> given.put(key, values.get(key)));
            return given.build();
        } else if (map != null) {
            throw mismatch(object, field, map, "map");
        }
        return Fields.EMPTY;
    }

    /** Returns null unless the text is base64 with its padding. Line breaks are skipped. */
    static byte @Nullable [] decode(String text) {
        String joined = text.replace("\n", "").replace("\r", "");
        try {
            return joined.length() % 4 == 0 ? Base64.getDecoder().decode(joined) : null;
        } catch (IllegalArgumentException malformed) {
            return null;
        }
    }

    private static String encode(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }

    private static boolean isByte(Object value) {
        return value instanceof Long number && number >= 0 && number <= 255;
    }

    private static BadInputException mismatch(Fields object, String place, Object value, String goType) {
        String found = value instanceof Number
                ? "number"
                : value instanceof Boolean
                        ? "bool"
                        : value instanceof String ? "string" : value instanceof List ? "array" : "object";
        return undecodable(object, place, "json: cannot unmarshal " + found + " into a value of type " + goType);
    }

    private static BadInputException undecodable(Fields object, String place, String why) {
        return new BadInputException(ApiException.cannotBeHandled(object, why + " in " + place)).under(place);
    }
}
