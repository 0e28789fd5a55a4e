package io.towtank.core.api.kinds;

import io.towtank.core.api.rules.Column;
import io.towtank.core.api.rules.KindRules;
import io.towtank.core.api.rules.Validation;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;

final class Secrets extends KindRules<Unstructured> {
    Secrets() {
        super(Kind.SECRET);
        addPluralQuota();
        addSelectableFields("type");
        addImmutable("type");
    }

    @Override
    public Unstructured withDefaults(Unstructured secret) {
        return secret.withBody(secret.body().withDefault("type", "Opaque"));
    }

    @Override
    public void validateCreate(Unstructured secret, boolean snapshot) {
        // A dump's Secrets may have been stripped of their data.
        if (!snapshot) {
            validate(secret);
        }
    }

    @Override
    public void validate(Unstructured secret) {
        Fields body = secret.body();
        ConfigData.validateKeys(body, "data");
        ConfigData.validateKeys(body, "stringData");
        if (ConfigData.decodedBytes(body.object("data")) + ConfigData.textBytes(body.object("stringData"))
                > ConfigData.MAX_BYTES) {
            throw Validation.tooLong("data", ConfigData.MAX_BYTES);
        }
        switch (body.string("type", "")) {
            case "kubernetes.io/tls" -> {
                requireAny(body, "tls.crt");
                requireAny(body, "tls.key");
            }
            case "kubernetes.io/basic-auth" -> requireAny(body, "username", "password");
            case "kubernetes.io/ssh-auth" -> requireAny(body, "ssh-privatekey");
            case "kubernetes.io/dockercfg" -> requireJson(body, ".dockercfg");
            case "kubernetes.io/dockerconfigjson" -> requireJson(body, ".dockerconfigjson");
            default -> {}
        }
    }

    private static void requireAny(Fields body, String... keys) {
        if (Stream.of(keys)
                .noneMatch(key -> body.object("data").keys().contains(key)
                        || body.object("stringData").keys().contains(key))) {
            throw Validation.required("data[" + keys[0] + "]", "");
        }
    }

    /** The values of a Secret from a file have been emptied, so an empty one passes. */
    private static void requireJson(Fields body, String key) {
        requireAny(body, key);
        String encoded = body.object("data").string(key, "");
        try {
            if (!encoded.isEmpty()) {
                Json.parse(new String(Base64.getMimeDecoder().decode(encoded), StandardCharsets.UTF_8), key);
            }
        } catch (BadInputException | IllegalArgumentException malformed) {
            throw Validation.invalid("data[" + key + "]", "<secret contents redacted>", "");
        }
    }

    @Override
    public void validateUpdate(Unstructured before, Unstructured after) {
        ConfigData.validateImmutable(before, after);
        super.validateUpdate(before, after);
    }

    @Override
    public List<Column> columns() {
        return List.of(
                Column.NAME,
                Column.text("Type", "type", ""),
                Column.of("Data", row -> ConfigMaps.keys(row, "data") + ConfigMaps.keys(row, "stringData")),
                Column.AGE);
    }
}
