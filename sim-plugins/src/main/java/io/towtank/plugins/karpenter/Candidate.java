package io.towtank.plugins.karpenter;

import io.towtank.core.cloud.InstanceType;
import io.towtank.core.cloud.Offering;
import io.towtank.core.model.Key;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A node that may be disrupted.
 *
 * @param cost what disrupting it costs its pods; nodes are tried from the least up
 * @param blocker why its pods do not allow it now, or {@code null}; only drift with a grace period goes past that
 */
record Candidate(
        StateNode node,
        NodeClaim claim,
        NodePool pool,
        Catalogue catalogue,
        double cost,
        @Nullable String blocker) {
    private static final String DELETION_COST = "controller.kubernetes.io/pod-deletion-cost";
    private static final double MOST_POD_COST = 10;

    static Candidate of(Cluster cluster, StateNode node, NodeClaim claim, NodePool pool) {
        double cost = 0;
        String annotated = null;
        String budgeted = null;
        for (Pod pod : node.pods()) {
            cost += costOf(pod);
            if (annotated == null && pod.isActive() && KarpenterApi.hasDoNotDisrupt(pod)) {
                annotated = "Pod has \"" + KarpenterApi.DO_NOT_DISRUPT + "\" annotation (Pod=" + pod.key() + ")";
            }
            List<Key<Unstructured>> budgets = budgeted == null ? cluster.podBudgets.blocking(pod) : List.of();
            if (!budgets.isEmpty()) {
                budgeted = budgets.size() > 1
                        ? "Eviction does not support multiple PDBs (PodDisruptionBudget(s)=" + budgets + ")"
                        : "Pdb prevents pod evictions (PodDisruptionBudget=" + budgets + ")";
            }
        }
        long lifetime = claim.spec().expireAfter();
        double left = lifetime == Times.FOREVER
                ? 1
                : (double) (claim.expiry() - cluster.context.now()) / (double) Math.max(1, lifetime);
        return new Candidate(
                node,
                claim,
                pool,
                cluster.pools.catalogueOf(pool),
                cost * Math.max(0, Math.min(1, left)),
                annotated != null ? annotated : budgeted);
    }

    private static double costOf(Pod pod) {
        double cost = 1 + pod.spec().priority() / 0x1p25;
        if (pod.meta().annotations().get(DELETION_COST) instanceof String text && text.matches("-?\\d{1,10}")) {
            cost += (double) Long.parseLong(text) / 0x1p27;
        }
        return Math.max(-MOST_POD_COST, Math.min(MOST_POD_COST, cost));
    }

    boolean isEmpty() {
        return node.load().reschedulable().isEmpty();
    }

    boolean isSpot() {
        return Offering.SPOT.equals(node.labels().get(Offering.CAPACITY_TYPE));
    }

    String typeName() {
        return Objects.requireNonNullElse(node.labels().get(InstanceType.LABEL), "");
    }

    /** The price of one hour; 0 if its offering is not known. */
    double price() {
        Offering offering = catalogue.offeringOf(node.labels());
        return offering == null ? 0 : offering.price();
    }
}
