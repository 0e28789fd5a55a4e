package io.towtank.core.cloud;

import io.towtank.core.model.Labels;
import io.towtank.core.model.Node;
import java.util.Objects;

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

    /** Spot prices that are not given are assumed to be this share of the on-demand price. */
    static final double SPOT_SHARE = 0.4;

    private static final Labels SPOT_LABELS = Labels.of(
            CAPACITY_TYPE,
            SPOT,
            "eks.amazonaws.com/capacityType",
            "SPOT",
            "cloud.google.com/gke-spot",
            "true",
            "cloud.google.com/gke-preemptible",
            "true",
            "kubernetes.azure.com/scalesetpriority",
            "spot");

    public static Offering of(String zone, String capacityType, double price) {
        return new Offering(zone, capacityType, price, Labels.of(Labels.ZONE, zone, CAPACITY_TYPE, capacityType));
    }

    /** Whether Karpenter, EKS, GKE or AKS has labelled the node as spot. */
    static boolean isSpot(Node node) {
        return SPOT_LABELS.keys().stream()
                .anyMatch(key ->
                        Objects.equals(SPOT_LABELS.get(key), node.labels().get(key)));
    }

    public boolean isSpot() {
        return capacityType.equals(SPOT);
    }
}
