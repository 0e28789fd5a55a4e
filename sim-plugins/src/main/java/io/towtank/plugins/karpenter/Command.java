package io.towtank.plugins.karpenter;

import java.util.List;
import java.util.Locale;

/** A decision to take some nodes away, once their replacements, if any, are initialized. */
record Command(DisruptionReason reason, List<Candidate> candidates, List<ClaimOrder> replacements, Plan plan) {

    /** Why the nodes go, in words that follow the name of one of them. */
    String explain() {
        int others = candidates.size() - 1;
        String start = "is disrupted as " + reason + (others == 0 ? "" : ", with " + others + " more") + ": ";
        if (candidates.get(0).isEmpty()) {
            return start + "it has no pod that needs another node";
        }
        if (replacements.isEmpty()) {
            return start + "the pods fit on other nodes";
        }
        if (reason == DisruptionReason.DRIFTED) {
            return start + "the pods need "
                    + (replacements.size() == 1 ? "a new node" : replacements.size() + " new nodes");
        }
        Catalogue.Choice cheapest = replacements.get(0).choices().get(0);
        return start
                + String.format(
                        Locale.ROOT,
                        "the pods fit with one new %s, for %.4f an hour instead of %.4f",
                        cheapest.type().name(),
                        cheapest.price(),
                        candidates.stream().mapToDouble(Candidate::price).sum());
    }
}
