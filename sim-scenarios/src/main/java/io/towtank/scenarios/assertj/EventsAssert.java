package io.towtank.scenarios.assertj;

import io.towtank.core.journal.Event;
import java.util.List;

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

    /** Those about an object such as {@code pod/web-0}, in any namespace. */
    public EventsAssert about(String object) {
        int slash = object.indexOf('/');
        return narrowed(
                "about " + object,
                event -> event.about().name().equals(object.substring(slash + 1))
                        && (slash < 0 || event.about().kind().isCalled(object.substring(0, slash))));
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
