package io.towtank.scenarios.script;

import io.towtank.core.Simulation;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import java.time.Instant;
import java.util.Set;

/** Finds the schedules that do not run by the clock of the scenario's dated CSV files, as when a dump sets the time. */
final class TraceClock {
    private static final Gap MISALIGNED = new Gap(
            "trace-clock",
            "A CronJob, cron trigger or NodePool budget has a schedule, dated CSV files begin at another time than the dump was taken, and there is no `startTime`.");

    private static final Set<String> KINDS = Set.of("CronJob", "ScaledObject", "NodePool");

    private TraceClock() {}

    static void reportMisaligned(Simulation simulation, Instant firstDate) {
        Instant start = Times.toInstant(simulation.world().startTime());
        if (start.equals(firstDate)) {
            return;
        }
        String text = "its schedule runs from " + start + ", but the CSV files begin at " + firstDate
                + "; set startTime to say which holds";
        simulation.server().kinds().stream()
                .filter(kind -> KINDS.contains(kind.name()))
                .flatMap(kind -> simulation.server().list(kind).stream())
                .filter(object -> object instanceof Unstructured scheduled && hasSchedule(scheduled))
                .forEach(object -> simulation
                        .world()
                        .report(MISALIGNED.about(object.key(), text).affectingAll()));
    }

    private static boolean hasSchedule(Unstructured object) {
        return switch (object.kind().name()) {
            case "CronJob" -> !object.spec().bool("suspend", false);
            case "ScaledObject" ->
                object.spec().objects("triggers").stream()
                        .anyMatch(trigger -> trigger.string("type", "").equals("cron"));
            default ->
                object.spec().object("disruption").objects("budgets").stream()
                        .anyMatch(budget -> budget.has("schedule"));
        };
    }
}
