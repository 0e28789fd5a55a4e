package io.towtank.scenarios.steps;

import io.towtank.core.Simulation;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.api.ApiServer;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.journal.Note;
import io.towtank.core.kubelet.Machines;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.text.Words;
import io.towtank.scenarios.targets.Names;
import io.towtank.scenarios.targets.Roster;
import io.towtank.scenarios.targets.Target;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * What a step is given when its moment has come.
 *
 * @param action the step's key, such as {@code failNode}
 * @param input what stands under that key
 * @param notes hears what the steps have journalled
 * @param atEnd takes what is to be done when the run ends
 * @param atNextRest takes what a step that waited for rest has left to do at the next
 */
public record Stage(
        Roster roster,
        ActorContext context,
        String action,
        Input input,
        Consumer<Note> notes,
        Consumer<Runnable> atEnd,
        Consumer<Runnable> atNextRest) {
    /** What a step's note is about. The scenario's name is left out, so that renaming it changes no digest. */
    public static final Key<?> STEP = Kind.global("towtank/v1", "Scenario").key("step");

    private static final int NAMES_SHOWN = 3;

    Simulation simulation() {
        return roster.simulation();
    }

    ApiServer server() {
        return simulation().server();
    }

    Machines machines() {
        return simulation().service(Machines.class);
    }

    /** Journals the step, which makes it the cause of all that follows from it. */
    void note(String details) {
        context.note(STEP, () -> action + " " + details);
        if (simulation().journal().entry(context.cause()) instanceof Note note) {
            notes.accept(note);
        }
    }

    /** The target's objects. Journals the step with their names and then the details. */
    List<ApiObject> find(Target target, String details) {
        List<ApiObject> found = target.find(roster, context.random(), this::warn);
        if (!found.isEmpty()) {
            note(listed(found.stream().map(object -> Names.of(object.key())).toList()) + details);
        }
        return found;
    }

    /** Changes an object by way of its manifest. */
    <T extends ApiObject> void edit(Key<T> key, UnaryOperator<Fields> change) {
        server().patch(key, old -> key.kind().decode(change.apply(old.toFields())));
    }

    /** Warns, with the step's place. */
    void warn(String text) {
        context.report(Diagnostic.finding("step", action + ": " + text).at(input.position()));
    }

    /** As in {@code a, b, c and 7 more}. */
    public static String listed(List<String> names) {
        return Words.listed(names, NAMES_SHOWN);
    }
}
