package io.towtank.scenarios.explore;

import io.towtank.core.api.rules.Columns;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.Entry;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Pod;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Verdict;
import java.util.Comparator;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * The way in which a check failed, without names and times. The shrinker compares signatures, since a smaller
 * scenario can fail the same check for another reason, such as that its workload or its last node is gone.
 *
 * @param check what was expected, and what was found unless the check is an upper bound
 * @param witness the kind and state of the object that shows it best
 * @param causes who did what to which kind, along the chain of causes
 * @param messageWords the words of the witness's PodScheduled message and of the run's warnings
 */
record FailureSignature(String check, String witness, Set<String> causes, Set<String> messageWords) {
    private static final int CAUSES_FOLLOWED = 16;
    private static final Pattern PLAIN_WORD = Pattern.compile("(?<!\\S)[A-Za-z]+(?=[,.;:]?(\\s|$))");

    static Verdict firstFailure(Result result) {
        return result.conclusiveFailures().stream()
                .min(Comparator.comparing(Verdict::at))
                .orElseThrow(() -> new IllegalArgumentException("nothing failed in " + result));
    }

    static FailureSignature of(Verdict verdict, Result result) {
        Set<String> messageWords = new TreeSet<>();
        result.simulation().warnings().forEach(warning -> addWords(warning, messageWords));
        String witness = "";
        if (!verdict.witnesses().isEmpty()) {
            ApiObject first = verdict.witnesses().get(0);
            witness = first.kind().name();
            if (first instanceof Pod pod) {
                witness += " " + Columns.status(pod) + " " + pod.isBound() + " " + pod.isReady();
                Condition scheduled = pod.status().conditions().get(Condition.POD_SCHEDULED);
                addWords(scheduled == null ? "" : scheduled.message(), messageWords);
            }
        }

        String check = verdict.occasion().split(" ", 2)[0] + " " + verdict.expected()
                + (verdict.isUpperBound() ? "" : " " + verdict.found());
        return new FailureSignature(check, witness, causes(verdict, result), messageWords);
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

    /** Whether the other failure has all the causes of this one, and no new message. */
    boolean recursIn(FailureSignature other) {
        return check.equals(other.check)
                && witness.equals(other.witness)
                && other.causes.containsAll(causes)
                && messageWords.containsAll(other.messageWords);
    }
}
