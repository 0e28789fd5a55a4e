package io.towtank.plugins.descheduler.internal;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Requirement;
import io.towtank.core.model.Selector;
import java.util.List;
import java.util.Optional;

/** The rules that the args of several plugins share, with the real descheduler's messages. */
final class Checks {
    private Checks() {}

    static void require(boolean holds, String field, String problem) {
        if (!holds) {
            throw new BadInputException(problem).under(field);
        }
    }

    /** For the fields that upstream declares unsigned. */
    static void notNegative(long value, String field) {
        require(value >= 0, field, "decoding error: " + value + " must not be negative");
    }

    static void scope(Optional<Namespaces> namespaces, Optional<Selector> labelSelector) {
        namespaces.ifPresent(lists -> require(
                lists.include().isEmpty() || lists.exclude().isEmpty(),
                "namespaces",
                "only one of Include/Exclude namespaces can be set"));
        labelSelector.ifPresent(selector -> selector.requirements().forEach(Checks::onLabels));
    }

    static void states(List<String> states, List<String> allowed) {
        for (int i = 0; i < states.size(); i++) {
            require(
                    allowed.contains(states.get(i)),
                    "states[" + i + "]",
                    "states must be one of [" + String.join(" ", allowed) + "]");
        }
    }

    private static void onLabels(Requirement each) {
        String problem =
                switch (each.operator()) {
                    case IN, NOT_IN -> each.values().isEmpty() ? "needs values" : "";
                    case EXISTS, DOES_NOT_EXIST -> each.values().isEmpty() ? "" : "takes no values";
                    case GT, LT -> "is not a valid label selector operator";
                };
        require(problem.isEmpty(), "labelSelector", "\"" + each.operator() + "\" " + problem);
    }
}
