package io.towtank.plugins.karpenter;

/** Why Karpenter takes a node away of its own accord, as a NodePool's budgets name it. */
enum DisruptionReason {
    EMPTY("Empty"),
    DRIFTED("Drifted"),
    UNDERUTILIZED("Underutilized");

    private final String text;

    DisruptionReason(String text) {
        this.text = text;
    }

    @Override
    public String toString() {
        return text;
    }
}
