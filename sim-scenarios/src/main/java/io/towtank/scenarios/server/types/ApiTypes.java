package io.towtank.scenarios.server.types;

import io.towtank.core.model.Fields;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The table in {@code api-types.txt}, which is read on first use. Each line has a type's name and then its fields, as
 * {@code number:name:type[:flags]}. The flag {@code a} means always written, and {@code r} required.
 *
 * <p>Protobuf descriptors would not do: they tell neither which fields JSON inlines, nor where a zero means unset.
 */
final class ApiTypes {
    static final String META_V1 = "meta.k8s.io/v1";
    private static final Map<String, ApiType> ALL = read();

    private ApiTypes() {}

    static ApiType named(String name) {
        return Objects.requireNonNull(ALL.get(name), name);
    }

    /** Returns null for a kind that is not built in. */
    static @Nullable ApiType ofKind(String apiVersion, String kind) {
        // Each group has these under its own version.
        boolean shared = kind.equals("DeleteOptions") || (apiVersion.equals("v1") && !ALL.containsKey("v1." + kind));
        return ALL.get((shared ? META_V1 : apiVersion) + "." + kind);
    }

    static @Nullable ApiType of(Fields object) {
        return object.get("apiVersion") instanceof String apiVersion && object.get("kind") instanceof String kind
                ? ofKind(apiVersion, kind)
                : null;
    }

    private static Map<String, ApiType> read() {
        Map<String, ApiType> types = new HashMap<>();
        try (InputStream table = Objects.requireNonNull(ApiTypes.class.getResourceAsStream("api-types.txt"))) {
            new String(table.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .map(ApiTypes::parse)
                    .forEach(type -> types.put(type.name(), type));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return types;
    }

    private static ApiType parse(String line) {
        String[] words = line.split(" ", -1);
        String apiVersion = words[0].substring(0, words[0].lastIndexOf('.'));
        List<ApiField> fields = new ArrayList<>();
        for (int i = 1; i < words.length; i++) {
            fields.add(ApiField.parse(words[i], apiVersion));
        }
        return new ApiType(words[0], fields);
    }
}
