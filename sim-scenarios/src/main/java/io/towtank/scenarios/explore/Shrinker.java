package io.towtank.scenarios.explore;

import io.towtank.core.Manifests;
import io.towtank.core.manifest.reader.Yaml;
import io.towtank.core.model.Fields;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.Verdict;
import io.towtank.scenarios.explore.Trials.Trial;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.LongStream;

/** Takes things out of a failing scenario, in rounds, until no single cut leaves it failing in the same way. */
final class Shrinker {
    /** The lists inside the sections. */
    private static final List<String> LISTS = List.of(
            "spec.steps.*.apply",
            "spec.steps.*.apply.items",
            "spec.steps.*.rollOut",
            "spec.steps.*.rollOut.items",
            "spec.nodeGroups.*.staticPods",
            "spec.nodeGroups.*.taints",
            "spec.nodeGroups.*.zones");

    private static final List<String> COUNTS = List.of(
            "spec.nodeGroups.*.minSize",
            "spec.nodeGroups.*.size",
            "spec.arrivals.*.count",
            "objects.*.spec.replicas",
            "objects.*.spec.parallelism",
            "objects.*.spec.completions",
            "spec.steps.*.scale.replicas",
            "spec.steps.*.apply.spec.replicas",
            "spec.steps.*.apply.*.spec.replicas",
            "spec.steps.*.rollOut.spec.replicas",
            "spec.steps.*.rollOut.*.spec.replicas");

    private final Trials trials;
    private Draft best;
    private Trial hit;

    Shrinker(Trials trials) {
        this.trials = trials;
        this.best = Draft.of(trials.original);
        this.hit = trials.first;
    }

    Shrunk shrink() {
        Draft start = best;
        Draft before;
        do {
            before = best;
            hit = trials.calibrate(best.documents(), hit);
            endEarly();
            // Steps come first, as they may name objects that cannot go before them.
            List.of("spec.invariants", "spec.steps", "objects").forEach(this::thin);
            List<String> sections = best.tree().object("spec").keys();
            sections.stream()
                    .filter(name ->
                            !List.of("invariants", "steps", "components").contains(name))
                    .forEach(name -> thin("spec." + name));
            LISTS.forEach(pattern -> best.paths(pattern).forEach(this::thin));
            for (String name : sections) {
                if (best.get("spec." + name) instanceof Fields) {
                    attempt(best.with("spec." + name, null));
                }
            }
            if (best.get("spec.timing") instanceof Fields latencies) {
                latencies.keys().forEach(name -> attempt(best.with("spec.timing." + name, null)));
            }
            COUNTS.forEach(pattern -> best.paths(pattern).forEach(this::lower));
            for (String moment : Moments.ofActions(best)) {
                attemptFirst(Moments.pinned(best, moment));
                attemptFirst(Moments.sooner(best, moment));
            }
        } while (!best.equals(before) && !trials.isSpent());
        return written(start);
    }

    private boolean attempt(Draft smaller) {
        Optional<Trial> found = trials.isSpent() ? Optional.empty() : trials.find(smaller.documents(), hit.seed());
        found.ifPresent(trial -> {
            best = smaller;
            hit = trial;
        });
        return found.isPresent();
    }

    private void attemptFirst(List<Draft> smallestFirst) {
        for (Draft draft : smallestFirst) {
            if (attempt(draft)) {
                return;
            }
        }
    }

    /** Delta debugging: the whole list, then halves, quarters and so on, from the end. */
    private void thin(String path) {
        int chunk = best.list(path).size();
        while (chunk > 0) {
            for (int end = best.list(path).size(); end > 0 && !trials.isSpent(); end -= chunk) {
                attempt(best.without(path, Math.max(0, end - chunk), end));
            }
            chunk = chunk == 1 ? 0 : (Math.min(chunk, best.list(path).size()) + 1) / 2;
        }
    }

    /** Tries 1, and then ever smaller cuts. Zero is left to taking the whole thing out. */
    private void lower(String path) {
        while (best.get(path) instanceof Number number && number.longValue() > 1) {
            long count = number.longValue();
            attemptFirst(LongStream.iterate(count - 1, cut -> cut > 0, cut -> cut / 2)
                    .mapToObj(cut -> best.with(path, count - cut))
                    .toList());
            if (number.equals(best.get(path))) {
                return;
            }
        }
    }

    private void endEarly() {
        Moments.endingAfter(best, Objects.requireNonNull(hit.failure()).at()).ifPresent(this::attempt);
    }

    /** The text is read back and played once more, so that what is handed over is known to fail. */
    private Shrunk written(Draft start) {
        Draft seeded = best.with("spec.seed", hit.seed()).with("spec.hunt", trials.original.isHunting() ? true : null);
        String yaml = Yaml.text(seeded.contents());
        Scenario scenario = trials.original.withOnly(Manifests.parse(yaml, best.name()));
        Verdict failure = trials.judge(scenario.play()).failure();
        if (failure == null) {
            throw new IllegalStateException("the shrunk scenario no longer fails once it is written:\n" + yaml);
        }
        return new Shrunk(scenario, yaml, failure, size(start), size(best), !trials.isSpent());
    }

    private static Shrunk.Size size(Draft draft) {
        return new Shrunk.Size(
                draft.list("objects").size(), draft.list("spec.steps").size());
    }
}
