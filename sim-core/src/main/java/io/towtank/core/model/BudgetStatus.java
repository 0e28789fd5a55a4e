package io.towtank.core.model;

/** The counts in the status of a PodDisruptionBudget. */
public record BudgetStatus(int disruptionsAllowed, int desiredHealthy, int currentHealthy) {
    public static BudgetStatus of(Unstructured budget) {
        Fields status = budget.status();
        return new BudgetStatus(
                status.integer("disruptionsAllowed", 0),
                status.integer("desiredHealthy", 0),
                status.integer("currentHealthy", 0));
    }
}
