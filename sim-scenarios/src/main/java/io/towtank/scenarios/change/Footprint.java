package io.towtank.scenarios.change;

import io.towtank.core.Simulation;
import io.towtank.core.cloud.Fleet;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resources;
import io.towtank.scenarios.support.Rates;
import java.time.Duration;

/**
 * The size of a cluster at the end of a run.
 *
 * @param costPerHour that of the machines that have a price
 * @param cpu the cores that its pods request
 * @param memory the bytes that they request
 */
public record Footprint(int nodes, double costPerHour, double cpu, long memory) {

    /** Runs the simulation on for a second, to read its rate of cost from the bills. */
    static Footprint of(Simulation cluster) {
        Resources requests = cluster.server().list(Kind.POD).stream()
                .filter(Pod::isActive)
                .map(pod -> pod.spec().requests())
                .reduce(Resources.NONE, Resources::plus);
        int nodes = cluster.server().list(Kind.NODE).size();
        Fleet fleet = cluster.service(Fleet.class);
        double before = fleet.cost();
        cluster.runFor(Duration.ofSeconds(1));
        double rate = Rates.perHour(fleet.cost() - before, 1);
        return new Footprint(nodes, rate, requests.cpu() / 1000.0, requests.memory());
    }
}
