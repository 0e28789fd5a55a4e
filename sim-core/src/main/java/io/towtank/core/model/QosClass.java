package io.towtank.core.model;

import java.util.List;

/** A pod's quality of service class, in the order of eviction. */
public enum QosClass {
    BEST_EFFORT("BestEffort"),
    BURSTABLE("Burstable"),
    GUARANTEED("Guaranteed");

    private final String text;

    QosClass(String text) {
        this.text = text;
    }

    /** The class that these {@code resources} objects give: the pod's own, or those of all its containers. */
    static QosClass of(List<Fields> requirements) {
        boolean asks = false;
        boolean exact = true;
        for (Fields each : requirements) {
            Resources requests = each.object("requests", Resources::of);
            Resources limits = each.object("limits", Resources::of);
            asks |= requests.cpu() > 0 || requests.memory() > 0 || limits.cpu() > 0 || limits.memory() > 0;
            exact &= limits.cpu() > 0
                    && limits.memory() > 0
                    && limits.cpu() == requests.cpu()
                    && limits.memory() == requests.memory();
        }
        return !asks ? BEST_EFFORT : exact ? GUARANTEED : BURSTABLE;
    }

    @Override
    public String toString() {
        return text;
    }
}
