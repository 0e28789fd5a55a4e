package io.towtank.scenarios.change;

import io.towtank.core.manifest.Document;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Kind;
import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.ListedGap;
import io.towtank.scenarios.ManifestChange;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.script.AppliedObjects;
import io.towtank.scenarios.support.Parallel;
import io.towtank.scenarios.support.Seeds;
import io.towtank.scenarios.support.Shell;
import io.towtank.scenarios.whatif.Survival;
import io.towtank.scenarios.whatif.WhatIf;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plays the seeds with a change, and as many without it as it takes to tell which symptoms the change has caused. */
final class Reviewer {
    /** A symptom of every run with the change is put down to it once this many without it are free of it. */
    private static final int CONTROLS_IF_CERTAIN = 3;

    private final Scenario cluster;
    private final ManifestChange change;
    private final ChangeCheck.Options options;
    private final List<Acceptance> acceptances;
    private final Scenario changed;
    private final Scenario control;
    private final long firstSeed;

    /** The worst of each symptom in any run without the change. */
    private final Map<List<String>, Severity> usual = new HashMap<>();

    private final Set<String> usualWarnings = new HashSet<>();
    private final Map<List<String>, Finding> findings = new LinkedHashMap<>();
    private final Map<List<String>, Finding> doubted = new LinkedHashMap<>();
    private List<ListedGap> gaps = List.of();
    private int controls;

    Reviewer(Scenario cluster, ManifestChange change, ChangeCheck.Options options, List<Acceptance> acceptances) {
        this.acceptances = acceptances;
        this.cluster = cluster;
        this.change = change;
        this.options = options;
        this.changed = cluster.withChange(change);
        this.control = cluster.withChange(ManifestChange.ofOnly(trialsOfOldCronJobs()));
        this.firstSeed = options.seeds().first();
    }

    /** The change runs each of its CronJobs once, so the runs without it do the same with those that it replaces. */
    private List<Document> trialsOfOldCronJobs() {
        Set<String> replaced =
                change.objects().stream().map(AppliedObjects::qualified).collect(Collectors.toSet());
        return new AppliedObjects(cluster.documents().stream()
                        .filter(each -> each.kind().equals(Kind.CRON_JOB.name())
                                && replaced.contains(AppliedObjects.qualified(each)))
                        .toList())
                .trialJobs()
                .objects();
    }

    ChangeReview review() {
        ChangeRun before = play(control, firstSeed);
        noteUsual(before);
        List<Finding> unknownFields = Refusals.ofUnknownFields(change, firstSeed, replay(firstSeed));
        List<ChangeRun> runs = new ArrayList<>();
        try {
            play(changed, 0, run -> {
                runs.add(run);
                options.progress().accept((double) runs.size() / options.seeds().count());
                return true;
            });
        } catch (BadInputException problem) {
            long seed = options.seeds().get(runs.size());
            List<Finding> refused = Refusals.among(change, cluster, seed, replay(seed));
            if (refused.isEmpty()) {
                throw problem;
            }
            return review(concat(refused, unknownFields), List.of(), before, before, 1);
        }
        if (needsMoreControls(runs)) {
            play(control, 1, run -> {
                noteUsual(run);
                return needsMoreControls(runs);
            });
        }
        runs.forEach(this::collect);
        if (!options.lostPart().isEmpty()) {
            compareLosses();
        }
        List<Finding> undefinedFields = Refusals.ofUndefinedFields(change, changed, firstSeed, replay(firstSeed));
        List<Finding> found = concat(concat(unknownFields, undefinedFields), findings.values());
        List<String> warnings = Stream.concat(
                        idleAcceptances(concat(found, doubted.values())),
                        runs.get(0).warnings().stream().filter(line -> !usualWarnings.contains(line)))
                .toList();
        ChangeRun dearest = Collections.max(
                runs,
                Comparator.comparingDouble((ChangeRun run) -> run.footprint().costPerHour())
                        .thenComparingInt(run -> run.footprint().nodes()));
        // A seed may need another node without the change too.
        ChangeRun without = dearest.seed() == firstSeed ? before : play(control, dearest.seed());
        return review(found, warnings, without, dearest, runs.size());
    }

    private ChangeReview review(
            List<Finding> found, List<String> warnings, ChangeRun before, ChangeRun after, int played) {
        return new ChangeReview(
                new ChangeReview.Subject(changed, options.seeds(), played, after.created(), after.changed()),
                found.stream().filter(finding -> !isAccepted(finding)).toList(),
                doubted.values().stream()
                        .filter(finding -> !isAccepted(finding))
                        .toList(),
                concat(found, doubted.values()).stream()
                        .filter(this::isAccepted)
                        .toList(),
                gaps,
                warnings,
                before.footprint(),
                after.footprint());
    }

    private boolean isAccepted(Finding finding) {
        return isAccepted(finding.code(), finding.object());
    }

    private boolean isAccepted(String code, String object) {
        return acceptances.stream().anyMatch(each -> each.covers(code, object));
    }

    private Stream<String> idleAcceptances(List<Finding> found) {
        return acceptances.stream()
                .filter(each -> found.stream().noneMatch(finding -> each.covers(finding.code(), finding.object())))
                .map(each -> "\"" + each + "\" is accepted, but matches no finding");
    }

    private static List<Finding> concat(List<Finding> some, Collection<Finding> more) {
        return Stream.concat(some.stream(), more.stream()).toList();
    }

    private ChangeRun play(Scenario scenario, long seed) {
        return ChangeRun.play(scenario, seed, options.allowedDowntime());
    }

    private void play(Scenario scenario, int skipped, Predicate<ChangeRun> taker) {
        Seeds seeds = options.seeds();
        Parallel.inOrder(
                seeds.count() - skipped, options.threads(), index -> play(scenario, seeds.get(index + skipped)), taker);
    }

    private void noteUsual(ChangeRun run) {
        run.symptoms().forEach(symptom -> usual.merge(symptom.identity(), symptom.severity(), Severity::max));
        controls++;
        usualWarnings.addAll(run.warnings());
    }

    /** An object is reported for its first cause alone. Once that is accepted, the others count. */
    private List<Symptom> judged(ChangeRun run) {
        return run.symptoms().stream()
                .filter(symptom -> symptom.behind().isEmpty()
                        || (!symptom.behind().equals(symptom.code()) && isAccepted(symptom.behind(), symptom.object())))
                .toList();
    }

    private Severity usual(Symptom symptom) {
        return usual.getOrDefault(symptom.identity(), Severity.NONE);
    }

    private boolean isUnusual(Symptom symptom) {
        return symptom.severity().isWorseThan(usual(symptom));
    }

    /** What only some seeds show may be chance, which any seed without the change could show too. */
    private boolean needsMoreControls(List<ChangeRun> runs) {
        Map<List<String>, Integer> counts = new HashMap<>();
        runs.stream()
                .flatMap(run -> judged(run).stream())
                .filter(this::isUnusual)
                .forEach(symptom -> counts.merge(symptom.identity(), 1, Integer::sum));
        return counts.values().stream().anyMatch(count -> count < runs.size() || controls < CONTROLS_IF_CERTAIN);
    }

    private void collect(ChangeRun run) {
        gaps = ListedGap.merged(gaps, run.gaps());
        Set<List<String>> counted = new HashSet<>();
        for (Symptom symptom : judged(run)) {
            if (symptom.code().equals(Symptom.DOWNTIME) && isExplained(symptom.object(), run)) {
                continue;
            }
            List<String> subject = List.of(
                    symptom.code(), symptom.object(), symptom.code().equals(Symptom.CHECK) ? symptom.aspect() : "");
            if (isUnusual(symptom) && counted.add(subject)) {
                Finding finding = new Finding(
                        symptom.code(),
                        symptom.object(),
                        symptom.text() + symptom.severity().against(usual(symptom)),
                        run.seed(),
                        1,
                        replay(run.seed()));
                (symptom.doubted() ? doubted : findings)
                        .merge(subject, finding, (first, later) -> first.inOneMoreRun());
                gaps = ListedGap.merged(gaps, run.doubts().getOrDefault(symptom.object(), List.of()));
            }
        }
    }

    /**
     * Of what is left without a serving pod, the cause is the finding, and not the downtime that follows. To accept a
     * cause is not to accept the downtime.
     */
    private boolean isExplained(String object, ChangeRun run) {
        return run.leftDown().contains(object)
                && judged(run).stream()
                        .anyMatch(other -> other.object().equals(object)
                                && !other.code().equals(Symptom.DOWNTIME)
                                && !isAccepted(other.code(), object)
                                && isUnusual(other));
    }

    private String replay(long seed) {
        return changed.replayCommand(seed).orElse("");
    }

    private void compareLosses() {
        Map<String, LossDamage> before = LossDamage.of(survive(control));
        Survival after = survive(changed);
        String command = changed.command("survive", firstSeed).orElse("");
        String replay = command.isEmpty()
                ? ""
                : command + " --lose " + Shell.quoted(options.lostPart())
                        + (options.allowedDowntime().isZero()
                                ? ""
                                : " --allow-downtime "
                                        + Durations.format(
                                                options.allowedDowntime().toNanos()));
        boolean isDoubted = after.conclusion() == Conclusion.INCONCLUSIVE;
        Set<String> explained = findings.values().stream()
                .filter(finding -> !finding.code().equals(Symptom.DOWNTIME) && !isAccepted(finding))
                .map(Finding::object)
                .collect(Collectors.toSet());
        LossDamage.of(after)
                .forEach((subject, damage) -> damage.worseThan(before.get(subject))
                        .filter(text -> !explained.contains(damage.object))
                        .ifPresent(text -> (isDoubted ? doubted : findings)
                                .put(
                                        List.of("loss", subject),
                                        new Finding("not-survived", damage.object, text, firstSeed, 1, replay))));
        gaps = ListedGap.merged(gaps, after.gaps());
    }

    private Survival survive(Scenario scenario) {
        return WhatIf.of(scenario)
                .withSeed(firstSeed)
                .withThreads(options.threads())
                .withAllowedDowntime(options.allowedDowntime())
                .survive(options.lostPart());
    }
}
