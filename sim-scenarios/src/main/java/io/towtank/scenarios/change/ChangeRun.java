package io.towtank.scenarios.change;

import io.towtank.core.Simulation;
import io.towtank.core.availability.Account;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.manifest.reader.Schema;
import io.towtank.core.model.Key;
import io.towtank.scenarios.ListedGap;
import io.towtank.scenarios.Play;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.Verdict;
import io.towtank.scenarios.bearing.Bearing;
import io.towtank.scenarios.bearing.Topic;
import io.towtank.scenarios.steps.ConfigValues;
import io.towtank.scenarios.steps.DroppedObjects;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What is kept of one run, with the change or without.
 *
 * @param leftDown the workloads and Services that have no serving pod at the end
 * @param gaps all of the run; those bear that the change touches
 * @param doubts the gaps that could make a symptom untrue, by its object
 */
record ChangeRun(
        long seed,
        List<Symptom> symptoms,
        Set<String> leftDown,
        List<ListedGap> gaps,
        Map<String, List<ListedGap>> doubts,
        List<String> warnings,
        Footprint footprint,
        int created,
        int changed) {
    private static final Gap UNTRIED = Gap.hindrance(
            "untried-template",
            "A change gives a workload a pod template that no pod gets to run, as in a suspended Job.");

    static ChangeRun play(Scenario scenario, long seed, Duration allowedDowntime) {
        Play play = scenario.start(seed);
        Aftermath aftermath = new Aftermath(play);
        Result result = play.finish();
        Simulation cluster = result.simulation();
        aftermath.newTemplates.stream()
                .filter(key -> RolloutStatus.isUntried(cluster.server().get(key)))
                .forEach(key -> cluster.world().report(UNTRIED.about(key, "no pod has tried its new template")));
        Bearing bearing = new Bearing(cluster);
        Examination examination = new Examination(cluster, aftermath, bearing, allowedDowntime);
        List<Symptom> symptoms = new ArrayList<>(examination.symptoms());
        Map<String, List<ListedGap>> doubts = new HashMap<>();
        examination.doubts.forEach((object, gaps) -> doubts.put(object, ListedGap.onEverything(gaps)));
        Set<Diagnostic> touched = new HashSet<>();
        for (Verdict verdict : result.verdicts()) {
            touched.addAll(verdict.gaps());
            if (verdict.failed()) {
                String place = verdict.position() + " " + verdict.title();
                symptoms.add(new Symptom(
                        place,
                        "cluster",
                        Severity.of(verdict.excess()),
                        Symptom.CHECK,
                        verdict.toString(),
                        !verdict.gaps().isEmpty()));
            }
        }
        bearing.on(Topic.EVERYTHING).stream()
                .filter(gap -> gap.code().equals(DroppedObjects.GAP.code())
                        || gap.code().equals(ConfigValues.IMMUTABLE.code()))
                .forEach(touched::add);
        for (Key<?> key : aftermath.touched) {
            bearing.on(Topic.of(key)).stream()
                    .filter(gap -> !gap.affectsAll() || aftermath.movedPods || isAbout(gap, key))
                    .forEach(touched::add);
        }
        return new ChangeRun(
                seed,
                symptoms,
                cluster.availability().accounts().stream()
                        .filter(account -> account.serving() == 0)
                        .map(Account::name)
                        .collect(Collectors.toSet()),
                bearing.gaps().stream()
                        .map(gap -> ListedGap.of(gap, touched.contains(gap)))
                        .toList(),
                doubts,
                warnings(result),
                Footprint.of(cluster),
                aftermath.created,
                aftermath.changed);
    }

    private static List<String> warnings(Result result) {
        return result.diagnostics().stream()
                .filter(each -> !each.isGap() && !each.code().equals(Schema.UNKNOWN_FIELD))
                .map(Diagnostic::toString)
                .toList();
    }

    private static boolean isAbout(Diagnostic gap, Key<?> key) {
        return gap.object().filter(key::equals).isPresent();
    }
}
