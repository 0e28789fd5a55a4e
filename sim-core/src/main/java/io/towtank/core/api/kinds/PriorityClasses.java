package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Edits.fill;
import static io.towtank.core.api.rules.Validation.forbidden;
import static io.towtank.core.api.rules.Validation.oneOf;

import io.towtank.core.api.rules.Column;
import io.towtank.core.api.rules.KindRules;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Unstructured;
import java.util.List;

public final class PriorityClasses extends KindRules<Unstructured> {
    /** The classes that every cluster has, with their values. */
    public static final Fields SYSTEM = Fields.of(
            "system-cluster-critical",
            PodSpec.CRITICAL_PRIORITY,
            "system-node-critical",
            PodSpec.CRITICAL_PRIORITY + 1000);

    private static final int HIGHEST_USER_PRIORITY = 1_000_000_000;

    PriorityClasses() {
        super(Kind.PRIORITY_CLASS);
        addImmutable("value", "preemptionPolicy");
    }

    @Override
    public Unstructured withDefaults(Unstructured object) {
        return object.withBody(fill(object.body(), Fields.of("value", 0, "preemptionPolicy", "PreemptLowerPriority")));
    }

    @Override
    public void validate(Unstructured object) {
        String name = object.name();
        Fields body = object.body();
        oneOf(body, "preemptionPolicy", "PreemptLowerPriority", "Never");
        if (name.startsWith("system-")) {
            if (!Long.valueOf(body.number("value", 0)).equals(SYSTEM.get(name))) {
                throw forbidden(
                        "metadata.name", "priority class names with 'system-' prefix are reserved for system use only");
            }
        } else if (body.number("value", 0) > HIGHEST_USER_PRIORITY) {
            throw forbidden("value", "maximum allowed value of a user defined priority is " + HIGHEST_USER_PRIORITY);
        }
    }

    @Override
    public List<Column> columns() {
        return List.of(
                Column.NAME,
                Column.number("Value", "value"),
                Column.text("Global-Default", "globalDefault", "false"),
                Column.AGE,
                Column.text("PreemptionPolicy", "preemptionPolicy", ""));
    }
}
