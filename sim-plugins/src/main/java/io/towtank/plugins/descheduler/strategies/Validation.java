package io.towtank.plugins.descheduler.strategies;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Requirement;
import io.towtank.core.model.Selector;
import java.util.List;
import java.util.Optional;

/** Validates the args that several plugins share, with the real descheduler's messages. */
final class Validation {
    private Validation() {}

    static void require(boolean valid, String field, String problem) {
        if (!valid) {
            throw new BadInputException(problem).under(field);
        }
    }

    /** Checks a field that upstream declares unsigned. */
    static void checkNotNegative(long value, String field) {
        require(value >= 0, field, "decoding error: " + value + " must not be negative");
    }

    static void checkScope(Optional<Namespaces> namespaces, Optional<Selector> labelSelector) {
        namespaces.ifPresent(lists -> require(
                lists.include().isEmpty() || lists.exclude().isEmpty(),
                "namespaces",
                "only one of Include/Exclude namespaces can be set"));
        labelSelector.ifPresent(selector -> selector.requirements().forEach(Validation::checkRequirement));
    }

    static void checkStates(List<String> states, List<String> allowed) {
        for (int i = 0; i < states.size(); i++) {
            require(
                    allowed.contains(states.get(i)),
                    "states[" + i + "]",
                    "states must be one of [" + String.join(" ", allowed) + "]");
        }
    }

    private static void checkRequirement(Requirement each) {
        String problem =
                switch (each.operator()) {
                    case IN, NOT_IN -> each.values().isEmpty() ? "needs values" : "";
                    case EXISTS, DOES_NOT_EXIST -> each.values().isEmpty() ? "" : "takes no values";
                    case GT, LT -> "is not a valid label selector operator";
                };
        require(problem.isEmpty(), "labelSelector", "\"" + each.operator() + "\" " + problem);
    }
}
