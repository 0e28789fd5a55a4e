package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Validation.forbidden;

import io.towtank.core.api.rules.Column;
import io.towtank.core.api.rules.KindRules;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.List;

final class ConfigMaps extends KindRules<Unstructured> {
    ConfigMaps() {
        super(Kind.CONFIG_MAP);
        addPluralQuota();
    }

    @Override
    public void validateUpdate(Unstructured before, Unstructured after) {
        if (before.body().bool("immutable", false) && !before.body().equals(after.body())) {
            throw forbidden("data", "field is immutable when `immutable` is set");
        }
    }

    @Override
    public List<Column> columns() {
        return List.of(Column.NAME, Column.of("Data", row -> keys(row, "data") + keys(row, "binaryData")), Column.AGE);
    }

    static int keys(Column.Row row, String path) {
        return row.objects(path).stream().mapToInt(Fields::size).sum();
    }
}
