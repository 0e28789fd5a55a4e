package io.towtank.scenarios.explore;

import io.towtank.core.model.BadInputException;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.script.Setting;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Every combination of the values of some settings, the last setting changing fastest. */
record Grid(List<Cell> cells, List<Scenario> variants) {
    private static final int MOST_CELLS = 1_000;

    /** @param replay the command that plays a seed, without the seed at its end; or empty */
    record Cell(List<Setting> settings, String replay) {}

    static Grid of(Scenario scenario, List<String> axes) {
        List<List<Setting>> combinations = List.of(List.of());
        Set<String> paths = new HashSet<>();
        for (String axis : axes) {
            List<Setting> values = Setting.parse(axis).stream().distinct().toList();
            if (!paths.add(values.get(0).path())) {
                throw new BadInputException(values.get(0).path() + " is varied twice");
            }
            if ((long) combinations.size() * values.size() > MOST_CELLS) {
                throw new BadInputException("there are more combinations than the limit of " + MOST_CELLS);
            }
            combinations = combinations.stream()
                    .flatMap(earlier -> values.stream()
                            .map(value -> Stream.concat(earlier.stream(), Stream.of(value))
                                    .toList()))
                    .toList();
        }
        if (axes.isEmpty()) {
            throw new BadInputException("there is nothing to vary");
        }
        List<Cell> cells = new ArrayList<>();
        List<Scenario> variants = new ArrayList<>();
        for (List<Setting> settings : combinations) {
            Scenario variant = scenario;
            for (Setting setting : settings) {
                variant = variant.withValue(setting.toString());
            }
            variants.add(variant);
            cells.add(new Cell(
                    settings, SweepInput.withoutSeed(variant.replayCommand(0).orElse(""))));
        }
        return new Grid(cells, variants);
    }
}
