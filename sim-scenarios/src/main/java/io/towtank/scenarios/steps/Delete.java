package io.towtank.scenarios.steps;

import io.towtank.core.api.Deletion;
import io.towtank.core.manifest.Input;
import io.towtank.scenarios.targets.Roster;
import io.towtank.scenarios.targets.Target;
import java.util.List;
import java.util.Locale;

/** {@code delete}: as {@code kubectl delete}. */
record Delete(Target target, Deletion options) implements Step {
    static Step read(Input input) {
        Target target = Target.read(input, "gracePeriodSeconds", "cascade");
        String cascade = input.get("cascade")
                .or("background", word -> word.oneOf("value", List.of("background", "foreground", "orphan")));
        return new Delete(
                target,
                gracePeriod(input).withPropagation(Deletion.Propagation.valueOf(cascade.toUpperCase(Locale.ROOT))));
    }

    static Deletion gracePeriod(Input step) {
        return step.get("gracePeriodSeconds")
                .or(
                        Deletion.DEFAULT,
                        seconds -> Deletion.DEFAULT.withGraceSeconds(seconds.integer(0, Integer.MAX_VALUE)));
    }

    @Override
    public void verify(Roster roster) {
        target.verify(roster);
    }

    @Override
    public void run(Stage stage) {
        stage.find(target, "").forEach(object -> stage.server().delete(object.key(), options));
    }
}
