package io.towtank.scenarios.traces;

import io.towtank.core.Simulation;
import io.towtank.core.actor.ActorHandle;
import io.towtank.core.engine.Rng;
import io.towtank.core.manifest.Input;
import io.towtank.core.schema.ValueType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/** A scenario's {@code arrivals}. They keep no state, so they serve any number of runs at once. */
public final class Arrivals {
    public static final ValueType TYPE = Generator.FORM.or(Trace.FORM).list();

    /** Each gives its arrivals in the order of time. */
    private final List<BiFunction<Rng, TimeZero, Iterator<Arrival>>> sources = new ArrayList<>();

    private final List<TimeZero.Start> starts = new ArrayList<>();

    public Arrivals(Input list) {
        for (Input source : list.elements()) {
            String stem = sources.isEmpty() ? "pod" : "pod" + (sources.size() + 1);
            if (source.has("csv")) {
                Trace trace = Trace.of(source, stem);
                TimeZero.Start start = new TimeZero.Start(source, trace.first());
                starts.add(start);
                sources.add((random, zero) -> trace.after(zero.delayOf(start)));
            } else {
                Generator generator = new Generator(source, stem);
                sources.add((random, zero) -> generator.draw(random));
            }
        }
    }

    Stream<TimeZero.Start> starts() {
        return starts.stream();
    }

    /** Sets the first timers. As pods come, {@code lastsUntil} hears how long after time 0 the run should go on. */
    public List<ActorHandle> feed(Simulation simulation, TimeZero zero, LongConsumer lastsUntil) {
        List<ActorHandle> feeders = new ArrayList<>();
        for (int i = 0; i < sources.size(); i++) {
            BiFunction<Rng, TimeZero, Iterator<Arrival>> source = sources.get(i);
            feeders.add(simulation
                    .world()
                    .spawn(
                            "arrivals-" + (i + 1),
                            context -> new Feeder(
                                            simulation.server(),
                                            context,
                                            source.apply(context.random(), zero),
                                            lastsUntil)
                                    .awaitNext()));
        }
        return feeders;
    }
}
