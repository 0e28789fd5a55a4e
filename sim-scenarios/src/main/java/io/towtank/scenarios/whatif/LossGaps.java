package io.towtank.scenarios.whatif;

import io.towtank.core.Simulation;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.scenarios.ListedGap;
import java.util.List;

/** The gaps that affect the verdict if every loss is survived, and those that do if one is not. */
record LossGaps(List<ListedGap> ifSurvived, List<ListedGap> ifNot) {
    static final LossGaps NONE = new LossGaps(List.of(), List.of());

    static LossGaps of(Simulation cluster) {
        List<Diagnostic> all = cluster.diagnostics();
        return new LossGaps(
                ListedGap.onEverything(all),
                ListedGap.onEverything(all.stream()
                        .map(each -> each.hinders() ? each.assumed() : each)
                        .toList()));
    }

    boolean bearOn(boolean survivedInModel) {
        return (survivedInModel ? ifSurvived : ifNot).stream().anyMatch(ListedGap::bears);
    }

    LossGaps and(LossGaps other) {
        return new LossGaps(ListedGap.merged(ifSurvived, other.ifSurvived), ListedGap.merged(ifNot, other.ifNot));
    }
}
