package io.towtank.scenarios.change;

import io.towtank.core.Simulation;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.manifest.reader.Schema;
import io.towtank.core.model.Key;
import io.towtank.core.model.Keys;
import io.towtank.scenarios.ListedGap;
import io.towtank.scenarios.Play;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.Verdict;
import io.towtank.scenarios.bearing.Bearing;
import io.towtank.scenarios.bearing.Topic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What is kept of one run, with the change or without.
 *
 * @param gaps all of the run; those bear that the change touches
 * @param doubts the gaps that could make a symptom untrue, by its object
 */
record ChangeRun(
        long seed,
        List<Symptom> symptoms,
        List<ListedGap> gaps,
        Map<String, List<ListedGap>> doubts,
        List<String> warnings,
        Footprint footprint,
        int created,
        int changed) {

    static ChangeRun play(Scenario scenario, long seed, Duration allowedDowntime) {
        Play play = scenario.start(seed);
        Aftermath aftermath = new Aftermath(play);
        Result result = play.finish();
        Simulation cluster = result.simulation();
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
                        1,
                        "check",
                        verdict.toString(),
                        !verdict.gaps().isEmpty()));
            }
        }
        for (Key<?> key : aftermath.touched) {
            bearing.on(Topic.of(key)).stream()
                    .filter(gap -> !gap.affectsAll() || aftermath.movedPods || isAbout(gap, key))
                    .forEach(touched::add);
        }
        return new ChangeRun(
                seed,
                symptoms,
                bearing.gaps().stream()
                        .map(gap -> ListedGap.of(gap, touched.contains(gap)))
                        .toList(),
                doubts,
                warnings(result, aftermath),
                Footprint.of(cluster),
                aftermath.created,
                aftermath.changed);
    }

    private static List<String> warnings(Result result, Aftermath aftermath) {
        Stream<String> untried = aftermath.touched.stream()
                .filter(key ->
                        RolloutStatus.isUntried(result.simulation().server().get(key)))
                .map(key -> Keys.qualified(key)
                        + ": its rollout waits for a person, so its new template has not been tried");
        Stream<String> others = result.diagnostics().stream()
                .filter(each -> !each.isGap() && !each.code().equals(Schema.UNKNOWN_FIELD))
                .map(Diagnostic::toString);
        return Stream.concat(untried, others).toList();
    }

    private static boolean isAbout(Diagnostic gap, Key<?> key) {
        return gap.object().filter(key::equals).isPresent();
    }
}
