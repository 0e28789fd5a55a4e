package io.towtank.core.journal;

import static org.assertj.core.api.Assertions.assertThat;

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
}
