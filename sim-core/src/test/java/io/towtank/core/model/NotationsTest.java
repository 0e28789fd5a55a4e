package io.towtank.core.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.Function;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each parser refuses a text with a {@link BadInputException}, or reads it as it reads its own way to write it. */
class NotationsTest {
    private static Arbitrary<String> joined(int most, String... parts) {
        return Arbitraries.of(parts).list().ofMaxSize(most).map(chosen -> String.join("", chosen));
    }

    private static <T> void refusedOrStable(String text, Function<String, T> parser, Function<T, String> writer) {
        T value;
        try {
            value = parser.apply(text);
        } catch (BadInputException refusal) {
            assertThat(refusal).hasMessageMatching("(?s).*(is not a|limit of|ends before).*");
            return;
        }
        assertThat(parser.apply(writer.apply(value))).isEqualTo(value);
    }

    @Provide
    Arbitrary<String> quantities() {
        return joined(
                4,
                "0",
                "1",
                "15",
                "1024",
                "99999999999999999999",
                ".",
                "-",
                "+",
                "e",
                "E",
                "m",
                "n",
                "k",
                "Ki",
                "Ei",
                " ",
                "٣");
    }

    @Provide
    Arbitrary<String> durations() {
        return joined(
                5,
                "0",
                "1",
                "90",
                "9999999999999999999",
                ".",
                "..",
                "-",
                "ns",
                "µs",
                "ms",
                "s",
                "m",
                "h",
                "d",
                " ",
                "٣");
    }

    @Provide
    Arbitrary<String> selectors() {
        return joined(
                7, "a", "b.io/c", "1", "=", "==", "!=", "!", "<", ">", " in ", " notin ", "(", ")", "(x,y)", ",", " ",
                "\u2003");
    }

    @Property(tries = 2000, seed = "1")
    void quantity(@ForAll("quantities") String text) {
        refusedOrStable(text, Quantity::parse, Quantity::toString);
    }

    @Property(tries = 2000, seed = "1")
    void duration(@ForAll("durations") String text) {
        refusedOrStable(text, Durations::parseRange, Durations::format);
    }

    @Property(tries = 2000, seed = "1")
    void selector(@ForAll("selectors") String text) {
        refusedOrStable(text, Selector::parse, Selector::toString);
    }

    @ParameterizedTest
    @CsvSource({"1.5,1500m", "1024Mi,1Gi", "1.5Gi,1536Mi", "1000,1k", "0.1Ki,102400m", "12e6,12e6", "0.0000000001,1n"})
    void quantitiesAreWrittenCanonically(String text, String canonical) {
        assertThat(Quantity.parse(text)).hasToString(canonical);
    }

    @Test
    void durationsAndSelectorsMeanWhatTheyDoInGo() {
        assertThat(Durations.parse("1h1.5m")).isEqualTo(3690 * Times.SECOND);
        Selector selector = Selector.parse("app in (a,b),tier!=db,!canary");
        assertThat(selector.matches(Labels.of("app", "b"))).isTrue();
        assertThat(selector.matches(Labels.of("app", "b", "canary", ""))).isFalse();
    }
}
