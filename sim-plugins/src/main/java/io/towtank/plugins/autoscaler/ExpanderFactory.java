package io.towtank.plugins.autoscaler;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Extension;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** Registers an {@link Expander} for the flag {@code expander}. It replaces a built-in expander of the same name. */
public final class ExpanderFactory implements Extension {
    private final String name;
    private final Function<ActorContext, Expander> create;

    private ExpanderFactory(String name, Function<ActorContext, Expander> create) {
        this.name = name;
        this.create = create;
    }

    /** The function is called with the autoscaler's context each time that the autoscaler starts. */
    public static ExpanderFactory of(String name, Function<ActorContext, Expander> create) {
        return new ExpanderFactory(name, create);
    }

    /** Creates an expander that keeps the options with the lowest measure. NaN counts as the highest. */
    public static ExpanderFactory least(String name, ToDoubleFunction<ExpansionOption> measure) {
        return of(name, context -> options -> least(options, measure));
    }

    static List<ExpansionOption> least(List<ExpansionOption> options, ToDoubleFunction<ExpansionOption> measure) {
        TreeMap<Double, List<ExpansionOption>> byMeasure = new TreeMap<>();
        // Adding 0.0 turns -0.0 into 0.0, so that the two tie.
        options.forEach(option -> byMeasure
                .computeIfAbsent(measure.applyAsDouble(option) + 0.0, unused -> new ArrayList<>())
                .add(option));
        return byMeasure.isEmpty() ? List.of() : byMeasure.firstEntry().getValue();
    }

    public String name() {
        return name;
    }

    Expander create(ActorContext context) {
        return create.apply(context);
    }
}
