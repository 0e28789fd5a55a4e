package io.towtank.core.signal;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.kubelet.Loads;

/** Counts the signals among the loads, so that a question finds their peak and holds it. */
record SignalLoads(Signals signals, Loads others, ActorContext world) implements Loads {
    @Override
    public boolean vary() {
        return others.vary() || signals.varying().findAny().isPresent();
    }

    @Override
    public int declarations() {
        return others.declarations();
    }

    @Override
    public double level() {
        return others.level()
                + signals.varying()
                        .mapToDouble(series -> (double) series.millisAt(world.now()) / (double) series.peak())
                        .sum();
    }

    @Override
    public long nextPoint() {
        return signals.varying()
                .mapToLong(series -> series.nextPoint(world.startTime(), world.now()))
                .reduce(others.nextPoint(), Math::min);
    }

    @Override
    public void hold() {
        others.hold();
        signals.hold();
    }
}
