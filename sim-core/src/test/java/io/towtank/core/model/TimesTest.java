package io.towtank.core.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
    @Property(seed = "1", tries = 300)
    void theApisOwnFormReadsAndWritesAsTheJdkDoes(@ForAll @LongRange(max = 7_000_000_000L) long second) {
        String text = Instant.ofEpochSecond(second).toString();

        assertThat(Times.parse(text))
                .isEqualTo(second * Times.SECOND)
                .isEqualTo(Times.parse(text.replace("Z", "+00:00")));
        assertThat(Times.format(second * Times.SECOND + 999)).isEqualTo(text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2025-02-30T00:00:00Z",
                "2025-01-01T24:00:00Z",
                "2025-01-01 00:00:00Z",
                "9999-01-01T00:00:00Z",
                ""
            })
    void whatIsNoMomentIsRefused(String text) {
        assertThatThrownBy(() -> Times.parse(text)).isInstanceOf(BadInputException.class);
    }
}
