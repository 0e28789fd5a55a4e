package io.towtank.scenarios.explore;

import io.towtank.core.journal.Change;
import io.towtank.core.journal.Entry;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Pod;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Verdict;
import io.towtank.scenarios.report.format.Columns;
import java.util.Comparator;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * The way in which a check failed, without names and times. A smaller scenario can fail a check for duller reasons, as
 * when its workload or its last node is gone, and this tells such a failure from the one that is being shrunk.
 *
 * @param check what was expected; and what was found, unless that was just too many
 * @param witness the kind and state of the object that shows it best
 * @param causes who did what to which kind, along the chain of causes
 * @param complaints why the scheduler refuses the witness, and what the run warned of
 */
record Symptom(String check, String witness, Set<String> causes, Set<String> complaints) {
    private static final int CAUSES_FOLLOWED = 16;
    private static final Pattern PLAIN_WORD = Pattern.compile("(?<!\\S)[A-Za-z]+(?=[,.;:]?(\\s|$))");

    static Verdict firstFailure(Result result) {
        return result.failures().stream()
                .min(Comparator.comparing(Verdict::at))
                .orElseThrow(() -> new IllegalArgumentException("nothing failed in " + result));
    }

    static Symptom of(Verdict verdict, Result result) {
        Set<String> complaints = new TreeSet<>();
        result.simulation().warnings().forEach(warning -> addWords(warning, complaints));
        String witness = "";
        if (!verdict.witnesses().isEmpty()) {
            ApiObject first = verdict.witnesses().get(0);
            witness = first.kind().name();
            if (first instanceof Pod pod) {
                witness += " " + Columns.status(pod) + " " + pod.isBound() + " " + pod.isReady();
                Condition scheduled = pod.status().conditions().get(Condition.POD_SCHEDULED);
                addWords(scheduled == null ? "" : scheduled.message(), complaints);
            }
        }
        boolean tooMany =
                verdict.expected().startsWith("no ") || verdict.expected().startsWith("at most ");
        String check =
                verdict.occasion().split(" ", 2)[0] + " " + verdict.expected() + (tooMany ? "" : " " + verdict.found());
        return new Symptom(check, witness, causes(verdict, result), complaints);
    }

    private static void addWords(String text, Set<String> words) {
        PLAIN_WORD.matcher(text).results().map(MatchResult::group).forEach(words::add);
    }

    private static Set<String> causes(Verdict verdict, Result result) {
        Set<String> causes = new TreeSet<>();
        Entry link = result.simulation().journal().entry(verdict.entry());
        for (int depth = 0; link != null && depth < CAUSES_FOLLOWED; depth++) {
            // Each kubelet is named after its node.
            String role = link.actor().startsWith("kubelet/") ? "kubelet" : link.actor();
            String reason = link instanceof Change change && change.object() instanceof Pod pod
                    ? pod.status().reason()
                    : "";
            causes.add(role + " " + link.about().kind().name() + " " + reason);
            link = result.simulation().journal().entry(link.cause());
        }
        return causes;
    }

    /** Whether the other came about by all the same causes, and with no new complaint. */
    boolean recursIn(Symptom other) {
        return check.equals(other.check)
                && witness.equals(other.witness)
                && other.causes.containsAll(causes)
                && complaints.containsAll(other.complaints);
    }
}
