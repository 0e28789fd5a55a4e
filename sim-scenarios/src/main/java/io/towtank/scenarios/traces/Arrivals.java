package io.towtank.scenarios.traces;

import io.towtank.core.Simulation;
import io.towtank.core.actor.ActorHandle;
import io.towtank.core.engine.Rng;
import io.towtank.core.manifest.Input;
import io.towtank.core.schema.ValueType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongConsumer;

/** A scenario's {@code arrivals}. They keep no state, so they serve any number of runs at once. */
public final class Arrivals {
    public static final ValueType TYPE = Generator.FORM.or(Trace.FORM).list();

    /** Each gives its arrivals in the order of time. */
    private final List<Function<Rng, Iterator<Arrival>>> sources = new ArrayList<>();

    public Arrivals(Input list) {
        for (Input source : list.elements()) {
            String stem = sources.isEmpty() ? "pod" : "pod" + (sources.size() + 1);
            if (source.has("csv")) {
                Trace trace = Trace.of(source, stem);
                sources.add(random -> trace.arrivals().iterator());
            } else {
                sources.add(new Generator(source, stem)::draw);
            }
        }
    }

    /** Sets the first timers. As pods come, {@code lastsUntil} hears how long after time 0 the run should go on. */
    public List<ActorHandle> feed(Simulation simulation, LongConsumer lastsUntil) {
        List<ActorHandle> feeders = new ArrayList<>();
        for (int i = 0; i < sources.size(); i++) {
            Function<Rng, Iterator<Arrival>> source = sources.get(i);
            feeders.add(simulation
                    .world()
                    .spawn(
                            "arrivals-" + (i + 1),
                            context -> new Feeder(
                                            simulation.server(), context, source.apply(context.random()), lastsUntil)
                                    .awaitNext()));
        }
        return feeders;
    }
}
