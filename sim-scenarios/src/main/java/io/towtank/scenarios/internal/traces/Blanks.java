package io.towtank.scenarios.internal.traces;

import io.towtank.core.manifest.Input;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Quantity;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** An object of a mapping whose values are {@link Blank}s, such as labels or requests. */
final class Blanks {
    private final Map<String, Blank> entries = new LinkedHashMap<>();

    Blanks(Input object, Set<String> columns) {
        object.entries().forEach((key, value) -> entries.put(key, new Blank(value, columns)));
    }

    /** Those that are not empty. */
    Fields texts(Row row) {
        Fields.Builder texts = Fields.builder();
        entries.forEach((key, blank) -> texts.putUnlessZero(key, blank.text(row)));
        return texts.build();
    }

    /** Those that are neither empty nor zero. The required ones must not be empty. */
    Fields quantities(Row row, String... required) {
        Fields.Builder amounts = Fields.builder();
        entries.forEach((key, blank) -> {
            Quantity amount = blank.number(row, Blanks::quantity);
            if (amount == null && List.of(required).contains(key)) {
                throw blank.error(row, "the cell is empty");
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
