package io.towtank.scenarios.script;

import io.towtank.core.manifest.Input;
import io.towtank.core.model.Position;
import io.towtank.scenarios.bearing.Topic;
import io.towtank.scenarios.checks.Check;
import io.towtank.scenarios.checks.Checks;
import io.towtank.scenarios.checks.ReadyMade;

/**
 * A check where it stands in a scenario: as an expectation, an invariant or a {@code when}.
 *
 * @param occasion when it is asked, in words: {@code at 10m}, {@code always}
 * @param from the nanoseconds after time 0 before which an invariant or a {@code when} is not asked
 */
public record PlacedCheck(Check check, Topic topic, String occasion, long from, Position position) {
    static PlacedCheck expectation(Input written, String occasion) {
        Input input = ReadyMade.spelledOut(written);
        return new PlacedCheck(Checks.read(input), topic(input), occasion, 0, input.position());
    }

    private static Topic topic(Input check) {
        return Topic.ofCheck(check, Checks.keyOf(check));
    }

    static PlacedCheck standing(Input written) {
        Input input = ReadyMade.spelledOut(written);
        Input from = input.get("from");
        return new PlacedCheck(
                Checks.read(input.without("from")),
                topic(input),
                from.or("always", given -> "from " + given.text()),
                from.or(0L, Input::duration),
                input.position());
    }
}
