package io.towtank.core.api.kinds;

import io.towtank.core.api.rules.Column;
import io.towtank.core.api.rules.KindRules;
import io.towtank.core.api.rules.Validation;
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
    public void validate(Unstructured map) {
        Fields body = map.body();
        ConfigData.validateKeys(body, "data");
        ConfigData.validateKeys(body, "binaryData");
        for (String key : body.object("binaryData").keys()) {
            if (body.object("data").has(key)) {
                throw Validation.invalid("data[" + key + "]", key, "duplicate of key present in binaryData");
            }
        }
        if (ConfigData.textBytes(body.object("data")) + ConfigData.decodedBytes(body.object("binaryData"))
                > ConfigData.MAX_BYTES) {
            throw Validation.tooLong("[]", ConfigData.MAX_BYTES);
        }
    }

    @Override
    public void validateUpdate(Unstructured before, Unstructured after) {
        ConfigData.validateImmutable(before, after);
        validate(after);
    }

    @Override
    public List<Column> columns() {
        return List.of(Column.NAME, Column.of("Data", row -> keys(row, "data") + keys(row, "binaryData")), Column.AGE);
    }

    static int keys(Column.Row row, String path) {
        return row.objects(path).stream().mapToInt(Fields::size).sum();
    }
}
