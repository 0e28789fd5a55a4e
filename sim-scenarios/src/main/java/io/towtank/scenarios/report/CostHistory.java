package io.towtank.scenarios.report;

import io.towtank.core.Simulation;
import io.towtank.core.cloud.Fleet;
import io.towtank.core.journal.Change;
import io.towtank.core.model.Node;
import io.towtank.core.model.Times;

/** The cost an hour through time: the mean between readings of the bills, which are taken as nodes come and go. */
final class CostHistory {
    /** The series counts in these parts of the currency. */
    static final int PARTS = 10_000;

    private static final int POINTS = 8192;

    /** A reading goes over all machines, so after this many they grow rarer as time passes. */
    private static final int FREE_READINGS = 300;

    final TimeSeries perHour = new TimeSeries();

    private final Simulation simulation;
    private long lastTime;
    private double lastCost;

    CostHistory(Simulation simulation) {
        this.simulation = simulation;
        this.lastTime = simulation.elapsed().toNanos();
        this.lastCost = cost();
        simulation.journal().subscribe(entry -> {
            if (entry instanceof Change change
                    && change.object() instanceof Node
                    && (change.before() == null || change.removed())
                    && (perHour.size() < FREE_READINGS
                            || simulation.elapsed().toNanos() - lastTime > lastTime / FREE_READINGS)) {
                read();
            }
        });
    }

    void read() {
        long now = simulation.elapsed().toNanos();
        if (now - lastTime >= Times.SECOND) {
            double cost = cost();
            perHour.put(lastTime, Math.round((cost - lastCost) * Times.HOUR / (now - lastTime) * PARTS), POINTS);
            lastTime = now;
            lastCost = cost;
        }
    }

    private double cost() {
        return simulation.components().contains("kubelet")
                ? simulation.service(Fleet.class).cost()
                : 0;
    }
}
