package io.towtank.scenarios.script;

import io.towtank.core.engine.Range;
import io.towtank.core.manifest.Input;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.core.schema.ValueType;
import io.towtank.scenarios.checks.Checks;
import io.towtank.scenarios.steps.Step;
import io.towtank.scenarios.steps.Steps;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One item of {@code steps}: a moment, and what is done or expected then. */
record Cue(Moment moment, Deed deed, Input input) {
    static final String REST = "rest";

    static final Form FORM = Form.EMPTY
            .field(
                    "at",
                    Types.RANGE.or(Types.exactly(REST)).or(Types.exactly("end")),
                    "When it runs: a time after time 0, a range that the seed draws from, `rest` for when the timed steps are done and the cluster is at rest, or `end` for an `expect`.")
            .field("when", Checks.TYPE, "It runs at the first moment that this check holds.")
            .field(
                    "expect",
                    Checks.TYPE.with("not", Form.having("from").with("type", "object")),
                    "Fails the run unless this check holds at that moment.")
            .and(Steps.form())
            .exactlyOne("at", "when")
            .rule("minProperties", 2, "maxProperties", 2)
            .rule(
                    "if",
                    Form.where("at", Types.exactly("end")).with("required", List.of("at")),
                    "then",
                    Form.having("expect"))
            .rule(
                    "dependencies",
                    ValueType.ANY.with(
                            "rollOut", Form.where("at", Types.exactly(REST)).with("required", List.of("at"))));

    sealed interface Moment {}

    record At(Range time) implements Moment {}

    record When(PlacedCheck placed) implements Moment {}

    record AtRest() implements Moment {}

    record AtEnd() implements Moment {}

    sealed interface Deed {}

    record Act(String name, Step step) implements Deed {}

    record Expect(PlacedCheck placed) implements Deed {}

    static Cue read(Input input) {

        List<String> actions =
                new ArrayList<>(input.only("step", FORM.names()).fields().keys());
        actions.removeAll(List.of("at", "when"));
        if (actions.size() != 1) {
            throw input.error(
                    actions.isEmpty()
                            ? "a step needs an action, such as apply or expect"
                            : "a step takes one action, but this has " + String.join(" and ", actions));
        }
        Moment moment = moment(input);
        String name = actions.get(0);
        if (name.equals("expect")) {
            String occasion = moment instanceof When when
                    ? "once there are " + when.placed().check().expected()
                    : "at " + input.get("at").text();
            return new Cue(moment, new Expect(PlacedCheck.expectation(input.get(name), occasion)), input);
        }
        if (moment instanceof AtEnd) {
            throw input.get("at").error("only an expectation can be at the end");
        }
        Step step = Steps.read(name, input.get(name));
        if (step.needsRest() && !(moment instanceof AtRest)) {
            throw input.error(name + " needs at: rest");
        }
        return new Cue(moment, new Act(name, step), input);
    }

    private static Moment moment(Input input) {
        if (input.has("at") == input.has("when")) {
            throw input.error("a step needs either at or when");
        }
        if (input.has("when")) {
            return new When(PlacedCheck.standing(input.get("when")));
        }
        Input at = input.get("at");
        return switch (at.text()) {
            case "end" -> new AtEnd();
            case REST -> new AtRest();
            default -> new At(at.range());
        };
    }

    @Nullable
    Step step() {
        return deed instanceof Act act ? act.step() : null;
    }
}
