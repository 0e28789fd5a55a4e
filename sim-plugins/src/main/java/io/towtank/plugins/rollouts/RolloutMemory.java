package io.towtank.plugins.rollouts;

import io.towtank.core.model.Container;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.workload.Dependents;
import io.towtank.plugins.controllers.workload.PodTemplate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A Rollout's ReplicaSets, and what the controller remembers of it between syncs. */
final class RolloutMemory extends Dependents<Unstructured> {
    /** The version of the last write to a Service, which the view must reach before a sync. */
    long serviceWrite;

    boolean foundWorkload;

    /** Upstream's hashes cannot be worked out again, so those of a dump stand for the spec that came with them. */
    private @Nullable List<Fields> firstSteps;

    private String firstStepHash = "";
    private @Nullable PodTemplate firstTemplate;
    private String firstPodHash = "";
    private boolean seen;

    /** Takes the hashes from a status that the first sync finds up to date. */
    void see(Unstructured rollout, PodTemplate template, long workloadGeneration) {
        if (seen) {
            return;
        }
        seen = true;
        Fields status = rollout.status();
        if (!status.has("currentPodHash")
                || isBehind(status.get("observedGeneration"), rollout.meta().generation())
                || isBehind(status.get("workloadObservedGeneration"), workloadGeneration)) {
            return;
        }
        firstSteps = RolloutSpec.of(rollout).steps();
        firstStepHash = status.string("currentStepHash", "");
        for (Unstructured set : members()) {
            RevisionSet member = new RevisionSet(set);
            if (member.hash.equals(status.get("currentPodHash")) && resembles(member, template.podOf(rollout))) {
                firstTemplate = template;
                firstPodHash = member.hash;
            }
        }
    }

    private static boolean isBehind(@Nullable Object observed, long generation) {
        String text = String.valueOf(observed);
        return text.matches("\\d{1,18}") && Long.parseLong(text) < generation;
    }

    /** A user may have edited the dump. A set without a revision was inferred from pods, which webhooks change. */
    private static boolean resembles(RevisionSet member, Pod wanted) {
        PodSpec actual = member.template().podOf(member.set).spec();
        List<String> images = actual.containers().stream().map(Container::image).toList();
        return wanted.spec().containers().stream().allMatch(container -> images.contains(container.image()))
                && (member.revision == 0
                        || actual.requests().equals(wanted.spec().requests()));
    }

    boolean runs(RevisionSet member, PodTemplate template) {
        return member.hash.equals(template.hash(0))
                || member.template().isSameAs(template)
                || (firstTemplate != null && firstTemplate.isSameAs(template) && member.hash.equals(firstPodHash));
    }

    String hashOf(List<Fields> steps) {
        return steps.equals(firstSteps) ? firstStepHash : Integer.toHexString(steps.hashCode());
    }
}
