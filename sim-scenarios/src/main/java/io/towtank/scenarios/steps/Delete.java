package io.towtank.scenarios.steps;

import io.towtank.core.api.Deletion;
import io.towtank.core.manifest.Input;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.scenarios.targets.Roster;
import io.towtank.scenarios.targets.Target;
import java.util.List;
import java.util.Locale;

/** {@code delete}: as {@code kubectl delete}. */
record Delete(Target target, Deletion options) implements Step {
    /** The fields that a deletion shares with an eviction. */
    static final Form WITH_GRACE = Target.OBJECTS.field(
            "gracePeriodSeconds", Types.COUNT, "Seconds that a pod has to stop. The default is its own.");

    private static final Form FORM = WITH_GRACE.field(
            "cascade",
            Types.oneOf("background", "foreground", "orphan"),
            "background",
            "What becomes of its dependents.");

    static final StepKind KIND = new StepKind("delete", "As kubectl delete.", FORM, Delete::read);

    static Step read(Input input) {
        Target target = Target.read(input, FORM);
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
        InTurn.forEach(stage, stage.find(target, "").iterator(), object -> {
            if (stage.server().get(object.key()) != null) {
                stage.server().delete(object.key(), options);
            }
        });
    }
}
