package io.towtank.core.api.kinds;

import io.towtank.core.api.rules.Column;
import io.towtank.core.api.rules.KindRules;
import io.towtank.core.api.rules.Validation;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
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
        SecretValues.validateSize(body);
        switch (body.string("type", "")) {
            case "kubernetes.io/tls" -> {
                requireAny(body, "tls.crt");
                requireAny(body, "tls.key");
            }
            case "kubernetes.io/basic-auth" -> requireAny(body, "username", "password");
            default -> validateContent(body, SecretValues.keyWithContent(body));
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
    private static void validateContent(Fields body, String key) {
        if (!key.isEmpty()) {
            requireAny(body, key);
            String encoded = body.object("data").string(key, "");
            if (!encoded.isEmpty()) {
                SecretValues.validateContent(key, encoded);
            }
        }
    }

    @Override
    public void validateUpdate(Unstructured before, Unstructured after) {
        // A key that stringData once gave stays in data, though a later manifest drops it.
        Unstructured old = withStringDataOf(before, before);
        ConfigData.validateImmutable(old, withStringDataOf(withStringDataOf(after, after), before));
        super.validateUpdate(before, after);
    }

    /** The Secret with the keys of the other's {@code stringData} in its {@code data}, where the real server stores them. */
    private static Unstructured withStringDataOf(Unstructured secret, Unstructured other) {
        Fields data = secret.body().object("data");
        for (String key : other.body().object("stringData").keys()) {
            data = data.withDefault(key, "");
        }
        return secret.withBody(secret.body().with("data", data));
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
