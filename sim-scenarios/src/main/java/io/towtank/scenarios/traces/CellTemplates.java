package io.towtank.scenarios.traces;

import io.towtank.core.manifest.Input;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Quantity;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** An object of a mapping whose values are {@link CellTemplate}s, such as labels or requests. */
final class CellTemplates {
    private final Map<String, CellTemplate> entries = new LinkedHashMap<>();

    CellTemplates(Input object, Set<String> columns) {
        object.entries().forEach((key, value) -> entries.put(key, new CellTemplate(value, columns)));
    }

    /** Those that are not empty. */
    Fields texts(Row row) {
        Fields.Builder texts = Fields.builder();
        entries.forEach((key, template) -> texts.putUnlessZero(key, template.text(row)));
        return texts.build();
    }

    /** Those that are neither empty nor zero. The required ones must not be empty. */
    Fields quantities(Row row, String... required) {
        Fields.Builder amounts = Fields.builder();
        entries.forEach((key, template) -> {
            Quantity amount = template.number(row, CellTemplates::quantity);
            if (amount == null && List.of(required).contains(key)) {
                throw template.error(row, "the cell is empty");
            }
            amounts.put(key, amount == null || amount.signum() == 0 ? null : amount.toString());
        });
        return amounts.build();
    }

    private static Quantity quantity(String text) {
        Quantity amount = Quantity.parse(text);
        if (amount.signum() < 0) {
            throw new BadInputException(text + " is negative");
        }
        return amount;
    }
}
