package io.towtank.core.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.Simulation;
import io.towtank.core.model.Kind;
import org.junit.jupiter.api.Test;

class JournalTest {
    private static Simulation emitting(int events, int limit) {
        Simulation sim = Simulation.builder().components().journalLimit(limit).build();
        for (int i = 0; i < events; i++) {
            String text = "number " + i;
            sim.world().events("test").normal(Kind.NODE.key("n"), "Tick", () -> text);
        }
        return sim;
    }

    @Test
    void aBoundedJournalKeepsTheLatestAndSaysHowManyItDropped() {
        Journal journal = emitting(10, 3).journal();

        assertThat(journal.events()).extracting(Event::message).containsExactly("number 7", "number 8", "number 9");
        assertThat(journal.droppedEvents()).isEqualTo(7);
        assertThat(journal.entry(journal.lastId() - 2))
                .isSameAs(journal.entries().get(0));
        assertThat(journal.entry(journal.lastId() - 3)).isNull();
    }

    @Test
    void theDigestCoversWhatIsNoLongerRetained() {
        assertThat(emitting(10, 3).digest())
                .isEqualTo(emitting(10, 100).digest())
                .isNotEqualTo(emitting(9, 3).digest());
    }

    @Test
    @SuppressWarnings("NullAway") // The mistake of a caller whose compiler does not check for null.
    void anEntryAboutNothingIsRefusedAndLeavesNoTrace() {
        Simulation empty = Simulation.builder().components().build();
        long last = empty.journal().lastId();

        assertThatThrownBy(() -> empty.world().note(null, () -> "text")).hasMessageStartingWith("a note needs the key");
        assertThatThrownBy(() -> empty.world().events("me").normal(null, "Reason", () -> "text"))
                .hasMessageStartingWith("an event needs the key");
        assertThat(empty.journal().lastId()).isEqualTo(last);
    }
}
