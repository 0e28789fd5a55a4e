package io.towtank.scenarios.report;

import io.towtank.core.api.rules.Columns;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.Entry;
import io.towtank.core.journal.Event;
import io.towtank.core.journal.Note;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Condition;
import io.towtank.core.model.ContainerState;
import io.towtank.core.model.ContainerStatus;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Node;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resizes;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/**
 * A journal entry in plain words, which follow the name of its object.
 *
 * @param isSignificant false for bookkeeping, such as a status that only counts pods, which a chain of causes skips
 */
record EntryDescription(String text, boolean isSignificant) {
    /** @param explainedByNote whether the actor wrote a note on the object since the change before this one */
    static EntryDescription of(Entry entry, boolean explainedByNote) {
        if (entry instanceof Note note) {
            return significant(note.message());
        }
        if (entry instanceof Event event) {
            return significant(event.reason() + ": " + event.message().strip());
        }
        Change change = (Change) entry;
        ApiObject before = change.before();
        ApiObject after = change.object();
        if (change.removed()) {
            return significant("removed from the API" + (before instanceof Pod pod ? freedRoom(pod) : ""));
        }
        if (before == null) {
            return significant(created(after));
        }
        if (after.isTerminating() && !before.isTerminating()) {
            return significant("deleted, and now Terminating" + (after instanceof Pod pod ? disruption(pod) : ""));
        }
        EntryDescription description;
        if (after instanceof Pod pod) {
            description = pod((Pod) before, pod, explainedByNote);
        } else if (after instanceof Node node) {
            description = node((Node) before, node);
        } else {
            description = other((Unstructured) before, (Unstructured) after);
        }
        return description.isSignificant || before.labels().equals(after.labels())
                ? description
                : significant("its labels changed");
    }

    private static EntryDescription significant(String text) {
        return new EntryDescription(text, true);
    }

    private static EntryDescription minor(String text) {
        return new EntryDescription(text, false);
    }

    private static String created(ApiObject object) {
        if (object instanceof Node node) {
            return "joined the cluster" + (node.isReady() ? "" : ", not yet Ready");
        }
        if (object instanceof Pod pod && pod.isMirror()) {
            return "the mirror pod reached the API";
        }
        Owner owner = object.meta().controller();
        return "created"
                + (owner == null ? "" : " for " + owner.kind().toLowerCase(Locale.ROOT) + "/" + owner.name())
                + (object instanceof Pod pod ? initialState(pod) : "");
    }

    private static String initialState(Pod pod) {
        return (pod.isBound() ? " on " + pod.nodeName() : "")
                + (pod.phase() == Phase.PENDING ? "" : ", already " + Columns.status(pod))
                + (pod.spec().schedulingGates().isEmpty()
                        ? ""
                        : ", with the scheduling gates "
                                + String.join(", ", pod.spec().schedulingGates()));
    }

    private static String freedRoom(Pod pod) {
        return pod.isBound() && !pod.isFinished() ? ", which leaves a gap on " + pod.nodeName() : "";
    }

    private static String disruption(Pod pod) {
        Condition target = pod.status().conditions().get(Condition.DISRUPTION_TARGET);
        return target == null || !target.isTrue() ? "" : " (" + target.reason() + ")";
    }

    private static EntryDescription pod(Pod before, Pod after, boolean explainedByNote) {
        if (after.isBound() && !before.isBound()) {
            return significant("bound to " + after.nodeName());
        }
        if (after.isFinished() && !before.isFinished()) {
            return significant(finished(before, after));
        }
        if (after.isReady() != before.isReady() && after.isReady()) {
            return significant("Running and Ready");
        }
        String status = Columns.status(after);
        if (!status.equals(Columns.status(before)) && !status.equals("ContainerCreating")) {
            return significant(status + (status.equals("Running") ? ", but not Ready" : containerProblem(after)));
        }
        if (after.isReady() != before.isReady()) {
            return significant("no longer Ready");
        }
        Condition resize = after.status().conditions().get(Resizes.PENDING);
        if (resize != null && !resize.equals(before.status().conditions().get(Resizes.PENDING))) {
            return significant(pendingResize(resize));
        }
        if (!after.specFields().equals(before.specFields())) {
            return significant("its spec changed");
        }
        String nominated = after.status().nominatedNodeName();
        if (!nominated.isEmpty() && !nominated.equals(before.status().nominatedNodeName())) {
            return significant("nominated for " + nominated);
        }
        // The scheduler's note on a rejection says more than the condition does.
        Condition scheduled = after.status().conditions().get(Condition.POD_SCHEDULED);
        if (scheduled != null
                && !scheduled.isTrue()
                && !scheduled.message().isEmpty()
                && !(explainedByNote && scheduled.reason().equals("Unschedulable"))
                && !scheduled.equals(before.status().conditions().get(Condition.POD_SCHEDULED))) {
            return significant("not scheduled: " + scheduled.message());
        }
        return minor("updated, and " + status);
    }

    static String pendingResize(Condition resize) {
        return "its resize is " + resize.reason() + ": " + resize.message();
    }

    private static String finished(Pod before, Pod after) {
        String reason = after.status().reason();
        String cause = reason.isEmpty() ? disruption(after) + containerProblem(after) : " (" + reason + ")";
        boolean refused = after.status().containers().isEmpty() && !reason.isEmpty();
        return after.phase()
                + cause
                + (refused ? ": " + after.status().message().strip() : freedRoom(before));
    }

    /** Describes the first container that waits with a message or has exited with an error. */
    static String containerProblem(Pod pod) {
        for (ContainerStatus container : pod.status().allContainers()) {
            if (container.state() instanceof ContainerState.Waiting waiting
                    && !waiting.reason().equals("CrashLoopBackOff")
                    && !waiting.message().isEmpty()) {
                return ": " + waiting.message();
            }
            ContainerState state =
                    container.state() instanceof ContainerState.Waiting ? container.lastState() : container.state();
            if (state instanceof ContainerState.Terminated end && end.exitCode() != 0) {
                return ": container " + container.name() + " exited with " + end.exitCode() + " (" + end.reason() + ")";
            }
        }
        return "";
    }

    private static EntryDescription node(Node before, Node after) {
        List<String> parts = new ArrayList<>();
        if (after.isReady() != before.isReady()) {
            Condition ready = after.conditions().get(Condition.READY);
            parts.add(after.isReady() ? "Ready" : "NotReady" + (ready == null ? "" : ": " + ready.message()));
        }
        for (Condition condition : after.conditions().all()) {
            String type = condition.type();
            if (!type.equals(Condition.READY)
                    && condition.isTrue() != before.conditions().isTrue(type)) {
                parts.add((condition.isTrue() ? "reports " : "no longer reports ") + type);
            }
        }
        if (after.isUnschedulable() != before.isUnschedulable()) {
            parts.add(after.isUnschedulable() ? "cordoned" : "uncordoned");
        }
        taintsOnlyOn(after, before).forEach(taint -> parts.add("tainted " + taint));
        taintsOnlyOn(before, after).forEach(taint -> parts.add("rid of the taint " + taint));
        if (!after.allocatable().equals(before.allocatable())) {
            parts.add("its allocatable changed");
        }
        return parts.isEmpty() ? minor("updated") : significant(String.join("; ", parts));
    }

    private static List<String> taintsOnlyOn(Node node, Node other) {
        List<String> names = new ArrayList<>();
        for (Taint taint : node.taints()) {
            if (other.taints().stream().noneMatch(taint::isLike)) {
                names.add(taint.key() + ":" + taint.effect());
            }
        }
        return names;
    }

    private static EntryDescription other(Unstructured before, Unstructured after) {
        List<String> spec = differences("spec", before.spec(), after.spec());
        if (!spec.isEmpty()) {
            return significant(String.join(", ", spec));
        }
        List<String> status = differences("status", before.status(), after.status());
        if (status.isEmpty()) {
            return new EntryDescription("updated", !before.body().equals(after.body()));
        }
        boolean newPhase =
                !Objects.equals(before.status().get("phase"), after.status().get("phase"));
        return new EntryDescription(String.join(", ", status), newPhase);
    }

    private static List<String> differences(String path, Fields before, Fields after) {
        List<String> parts = new ArrayList<>();
        for (String key : after.keys()) {
            Object now = after.get(key);
            Object old = before.get(key);
            if (!Objects.equals(now, old)) {
                boolean plain = !(now instanceof Fields || now instanceof List);
                parts.add(path + "." + key
                        + (plain ? (old == null ? " set" : " went from " + old) + " to " + now : " changed"));
            }
        }
        before.keys().stream().filter(key -> !after.has(key)).forEach(key -> parts.add(path + "." + key + " unset"));
        return parts;
    }
}
