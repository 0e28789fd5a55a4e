package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Validation.forbidden;

import io.towtank.core.api.rules.Column;
import io.towtank.core.api.rules.KindRules;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.List;

final class Secrets extends KindRules<Unstructured> {
    Secrets() {
        super(Kind.SECRET);
        addPluralQuota();
        addSelectableFields("type");
    }

    @Override
    public Unstructured withDefaults(Unstructured secret) {
        return secret.withBody(secret.body().withDefault("type", "Opaque"));
    }

    @Override
    public void validateUpdate(Unstructured before, Unstructured after) {
        if (before.body().bool("immutable", false)
                && !before.body().object("data").equals(after.body().object("data"))) {
            throw forbidden("data", "field is immutable when `immutable` is set");
        }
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
