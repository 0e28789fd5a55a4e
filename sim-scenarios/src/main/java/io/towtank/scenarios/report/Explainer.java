package io.towtank.scenarios.report;

import io.towtank.core.Simulation;
import io.towtank.core.api.rules.Columns;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.Entry;
import io.towtank.core.journal.Event;
import io.towtank.core.journal.Note;
import io.towtank.core.kubelet.Machines;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.scenarios.Verdict;
import io.towtank.scenarios.report.format.Tables;
import io.towtank.scenarios.targets.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Chooses the entries that explain an object's state. Each brings its chain of causes. */
final class Explainer {
    static final long NOW = Long.MAX_VALUE;

    private static final List<String> ROUTINE_REASONS = List.of(
            "Scheduled",
            "Pulling",
            "Pulled",
            "Created",
            "Started",
            "Killing",
            "RegisteredNode",
            "RemovingNode",
            "NodeReady",
            "NodeNotReady");

    private final Simulation simulation;
    private final CauseIndex causes;

    Explainer(Simulation simulation) {
        this.simulation = simulation;
        this.causes = new CauseIndex(simulation.journal());
    }

    Set<Key<?>> objects() {
        return causes.objects();
    }

    CauseLink link(Entry entry) {
        return causes.link(entry);
    }

    /** Explains the change that broke an invariant, or else the first unhealthy witness, or else the last change. */
    Explanation of(Verdict verdict) {
        long then = simulation.world().startTime() + verdict.at().toNanos();
        Entry entry = causes.entry(verdict.entry());
        boolean brokeThen = entry != null && entry.time() == then;
        for (ApiObject witness : brokeThen ? List.<ApiObject>of() : verdict.witnesses()) {
            if (isUnhealthy(witness)) {
                return of(witness.key(), causes.lastBy(then));
            }
        }
        return entry == null
                ? Explanation.empty("", verdict.entry() != 0)
                : of(entry.about(), entry.id()).with(causes.link(entry));
    }

    private static boolean isUnhealthy(ApiObject object) {
        return object instanceof Pod pod ? !Tables.isHealthy(pod) : object instanceof Node node && !node.isReady();
    }

    /** Explains the object that had that name when the entry with that id was written. */
    Explanation of(Key<?> key, long until) {
        List<Entry> history = sinceLastCreation(causes.about(key, until));
        Change last = null;
        Change lastSignificant = null;
        for (int i = history.size() - 1; i >= 0 && lastSignificant == null; i--) {
            if (history.get(i) instanceof Change change) {
                last = last == null ? change : last;
                lastSignificant = causes.describe(change).isSignificant() ? change : null;
            }
        }
        ApiObject state = last != null
                ? last.object()
                : until == NOW ? simulation.server().get(key) : null;
        boolean hasCreation = !history.isEmpty() && isCreation(history.get(0));
        List<CauseLink> chains = new ArrayList<>();
        List<CauseLink> remarks = new ArrayList<>(BindingRace.in(history, causes));
        if (lastSignificant != null) {
            chains.add(causes.link(lastSignificant));
        }
        boolean ended = state instanceof Pod pod && !pod.isActive();
        if (hasCreation && !ended && state instanceof Pod) {
            chains.add(causes.link(history.get(0)));
        }
        turningPoints(history).forEach(change -> chains.add(causes.link(change)));
        if (state instanceof Pod pod && !pod.status().containers().isEmpty()) {
            // Only the event says why the kubelet chose this pod.
            history.stream()
                    .filter(entry ->
                            entry instanceof Event event && event.reason().equals("Evicted"))
                    .findFirst()
                    .ifPresent(eviction -> remarks.add(causes.link(eviction)));
        }
        // What wakes the scheduler for another attempt says nothing of why the pod waits.
        boolean waits = state instanceof Pod pod && !pod.isBound();
        for (Entry message :
                lastMessages(history, (waits && !ended) || lastSignificant == null ? 0 : lastSignificant.id())) {
            (message instanceof Note && !waits ? chains : remarks).add(causes.link(message));
        }
        String heading = Names.of(key) + " " + condition(state, last != null && last.removed());
        if (waits && hasCreation && !ended && history.stream().noneMatch(Explainer::isAttempt)) {
            heading += ", and no scheduler has tried it";
        }
        Entry loss = state instanceof Pod pod && !pod.isFinished()
                ? simulation.availability().nodeLossOf(pod)
                : null;
        if (loss != null && loss.id() <= until) {
            chains.add(causes.link(loss));
            heading += state instanceof Pod pod && pod.isReady() && !pod.isTerminating()
                    ? ", but does not serve: its node died, though the API still shows the pod as Ready"
                    : ", and its node died";
        }
        if (state instanceof Node node
                && node.isReady()
                && until == NOW
                && simulation.server().get(key) != null) {
            if (hasLostItsPods(node)) {
                heading += " in the API, but its pods have not served since it died";
            } else if (simulation.components().contains("kubelet")
                    && simulation.service(Machines.class).isDown(node.name())) {
                heading += " in the API, but it has died";
            }
        }
        return new Explanation(heading, chains, remarks, !hasCreation && !causes.isComplete());
    }

    private boolean hasLostItsPods(Node node) {
        return simulation.server().list(Kind.POD).stream()
                .anyMatch(pod -> pod.nodeName().equals(node.name())
                        && !pod.isFinished()
                        && simulation.availability().nodeLossOf(pod) != null);
    }

    private static boolean isAttempt(Entry entry) {
        return entry instanceof Note || entry instanceof Event;
    }

    private static boolean isCreation(Entry entry) {
        return entry instanceof Change change && change.before() == null;
    }

    private static List<Entry> sinceLastCreation(List<Entry> entries) {
        int first = Math.max(0, entries.size() - 1);
        while (first > 0 && !isCreation(entries.get(first))) {
            first--;
        }
        return entries.subList(first, entries.size());
    }

    /** Finds the earlier changes that still matter: a deletion, a pod's end, a node's last change of readiness. */
    private static List<Change> turningPoints(List<Entry> history) {
        List<Change> points = new ArrayList<>(2);
        Change readiness = null;
        for (Entry entry : history) {
            if (entry instanceof Change change && change.before() != null) {
                ApiObject before = change.before();
                ApiObject after = change.object();
                if ((after.isTerminating() && !before.isTerminating())
                        || (after instanceof Pod pod && pod.isFinished() && !((Pod) before).isFinished())) {
                    points.add(change);
                } else if (after instanceof Node node && node.isReady() != ((Node) before).isReady()) {
                    readiness = change;
                }
            }
        }
        if (readiness != null) {
            points.add(readiness);
        }
        return points;
    }

    /** Each actor's last note and last event since that id. */
    private static List<Entry> lastMessages(List<Entry> history, long since) {
        List<Entry> messages = new ArrayList<>();
        Set<String> noted = new HashSet<>();
        Set<String> reported = new HashSet<>();
        for (int i = history.size() - 1; i >= 0 && history.get(i).id() > since; i--) {
            Entry entry = history.get(i);
            if (entry instanceof Event event
                    ? !ROUTINE_REASONS.contains(event.reason()) && reported.add(event.actor())
                    : entry instanceof Note && noted.add(entry.actor())) {
                messages.add(entry);
            }
        }
        return messages;
    }

    private static String condition(@Nullable ApiObject state, boolean removed) {
        if (state instanceof Pod pod) {
            String where = pod.isBound() ? " on " + pod.nodeName() : "";
            String reason = pod.isFinished() ? pod.status().reason() : "";
            if (removed) {
                return "is gone" + (pod.isBound() ? " from " + pod.nodeName() : "");
            }
            String status = reason.isEmpty() ? Columns.status(pod) : pod.phase() + " (" + reason + ")";
            return "is " + status + (status.equals("Running") && !pod.isReady() ? " but not Ready" : "") + where;
        }
        if (state == null) {
            return "is not in the API";
        }
        if (removed) {
            return "is gone";
        }
        if (state instanceof Node node) {
            return "is " + Columns.status(node);
        }
        // Its last event may be long out of date, and these are not.
        List<Condition> conditions =
                state instanceof Unstructured object ? object.conditions().all() : List.of();
        return conditions.isEmpty()
                ? "exists"
                : conditions.stream()
                        .map(each -> each.type() + "=" + each.status()
                                + (each.reason().isEmpty() ? "" : " (" + each.reason() + ")"))
                        .collect(Collectors.joining(", ", "has ", ""));
    }
}
