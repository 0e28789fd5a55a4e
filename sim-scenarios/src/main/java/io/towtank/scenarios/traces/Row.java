package io.towtank.scenarios.traces;

import io.towtank.core.model.Position;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** One row of a {@link Sheet}, whose cells have lost the blanks around them. */
record Row(Position position, Map<String, Integer> indexes, List<String> cells, Numbers numbers) {
    /** For a mapping that names no column. */
    static Row none(Position position) {
        return new Row(position, Map.of(), List.of(), Numbers.PLAIN);
    }

    String cell(String column) {
        return cells.get(Objects.requireNonNull(indexes.get(column)));
    }
}
