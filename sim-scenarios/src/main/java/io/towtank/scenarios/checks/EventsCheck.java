package io.towtank.scenarios.checks;

import io.towtank.core.journal.Entry;
import io.towtank.core.journal.Event;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.ApiObject;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.scenarios.targets.Roster;
import java.util.List;
import java.util.Optional;

/** {@code events}: that many so far match. */
record EventsCheck(Filter<Event> filter, Count count, Input kind, String reason) implements Check {
    static final CheckKind KIND = new CheckKind(
            Form.EMPTY
                    .required(
                            "events",
                            Form.EMPTY
                                    .field("reason", Types.TEXT, "The event's reason, such as FailedScheduling.")
                                    .field("kind", Types.TEXT, "The kind of the object that it is about.")
                                    .field("namespace", Types.TEXT, "That object's namespace.")
                                    .field("name", Types.TEXT, "That object's name.")
                                    .field("message", Types.TEXT, "A part of the event's message."),
                            "That many events so far match every field given.")
                    .and(Count.FIELD),
            EventsCheck::read);

    static Check read(Input check) {
        Input events = check.get("events");
        // The message comes last, so that it is made only for an event that matches in all else.
        Filter<Event> filter = Filter.<Event>any()
                .equal(events, "reason", Event::reason)
                .equal(events, "namespace", event -> event.about().namespace())
                .equal(events, "name", event -> event.about().name())
                .text(events, "kind", (event, word) -> event.about().kind().isCalled(word))
                .text(events, "message", (event, part) -> event.message().contains(part));
        return new EventsCheck(
                filter,
                Count.read(check.get("count")),
                events.get("kind"),
                events.get("reason").string(""));
    }

    @Override
    public String expected() {
        return count.of("event") + filter.describe();
    }

    @Override
    public boolean isUpperBound() {
        return count.isUpperBound();
    }

    @Override
    public Probe probe(Roster roster, Subscription subscription) {
        if (kind.isPresent()) {
            roster.kind(kind.string(), kind);
        }
        subscription.followEvents(reason);
        Probe probe = new Matches();
        roster.simulation().events().forEach(probe::observe);
        return probe;
    }

    private final class Matches extends Tally {
        private final Spelling spelling = new Spelling(reason);

        Matches() {
            super(count);
        }

        @Override
        public boolean observe(Entry entry) {
            if (!(entry instanceof Event event)) {
                return false;
            }
            spelling.see(event.reason());
            return filter.matches(event) && add(1);
        }

        @Override
        public List<ApiObject> witnesses() {
            return List.of();
        }

        /** When none matches, the latest events show what happened instead. */
        @Override
        public boolean isExplainedBy(Event event) {
            return total() == 0 || filter.matches(event);
        }

        @Override
        public Optional<String> doubt() {
            return spelling.doubt();
        }
    }
}
