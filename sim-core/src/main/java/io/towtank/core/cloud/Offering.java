package io.towtank.core.cloud;

import io.towtank.core.model.Labels;

/**
 * A way to buy an {@link InstanceType}.
 *
 * @param capacityType {@link #SPOT} or {@link #ON_DEMAND}
 * @param price for one hour
 * @param labels what a node gets from it: the capacity type, the zone, and the labels that go with the zone
 */
public record Offering(String zone, String capacityType, double price, Labels labels) {
    public static final String CAPACITY_TYPE = "karpenter.sh/capacity-type";
    public static final String SPOT = "spot";
    public static final String ON_DEMAND = "on-demand";

    public static Offering of(String zone, String capacityType, double price) {
        return new Offering(zone, capacityType, price, Labels.of(Labels.ZONE, zone, CAPACITY_TYPE, capacityType));
    }

    public boolean isSpot() {
        return capacityType.equals(SPOT);
    }
}
