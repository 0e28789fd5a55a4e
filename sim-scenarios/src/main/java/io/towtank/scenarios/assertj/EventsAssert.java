package io.towtank.scenarios.assertj;

import io.towtank.core.journal.Event;
import io.towtank.core.model.Keys;
import io.towtank.core.model.Kind;
import java.util.List;
import java.util.stream.Stream;

/** Assertions on the Kubernetes events so far, one for each time that one was emitted. */
public final class EventsAssert extends SelectionAssert<EventsAssert, Event> {
    EventsAssert(FailureMessages messages, Selection<Event> selection) {
        super(messages, selection, EventsAssert.class);
    }

    /** Those with exactly that reason, such as {@code FailedScheduling}. */
    public EventsAssert withReason(String reason) {
        return narrowed(reason, event -> event.reason().equals(reason));
    }

    /** Those whose message has that part, in that letter case. */
    public EventsAssert withMessageContaining(String part) {
        return narrowed("saying \"" + part + "\"", event -> event.message().contains(part));
    }

    /** Those about an object such as {@code pod/shop/web-0}, or in any namespace {@code pod/web-0}. */
    public EventsAssert about(String object) {
        int slash = object.indexOf('/');
        Kind<?> kind = slash < 0
                ? null
                : Keys.parse(object, knownKinds(), "an object such as pod/NAME").kind();
        messages.warnIfNeverNamed(
                kind == null ? messages.simulation().server().kinds() : List.of(kind), object.substring(slash + 1));
        return narrowed(
                "about " + object,
                event -> (kind == null || event.about().kind().equals(kind))
                        && isNamed(event.about(), object.substring(slash + 1)));
    }

    /** An event outlives the definition of its object's kind. */
    private List<Kind<?>> knownKinds() {
        return Stream.concat(
                        messages.simulation().server().kinds().stream(),
                        selection.candidates().stream()
                                .<Kind<?>>map(event -> event.about().kind()))
                .distinct()
                .toList();
    }

    public EventsAssert warnings() {
        return narrowed("warnings", Event::warning);
    }

    @Override
    EventsAssert with(Selection<Event> narrower) {
        return new EventsAssert(messages, narrower);
    }

    @Override
    String evidence(List<Event> shown) {
        return messages.events(shown);
    }
}
