package io.towtank.scenarios.traces;

import io.towtank.core.engine.Range;
import io.towtank.core.engine.Rng;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Position;
import io.towtank.core.model.Times;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Arrivals that the seed draws: their moments, as a Poisson process or at set gaps, their sizes and run times. */
final class Generator {
    private static final int MOST = 10_000_000;
    private static final int MOST_THAT_STAY = 500_000;
    private static final int MOST_WEIGHT = 1_000_000;
    private static final long LONGEST = Times.seconds(Long.MAX_VALUE);
    private static final Pattern RATE = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?) ?/ ?(s|m|h|d)");

    private static final Form POD = PodMapping.form(Types.QUANTITY)
            .field("runFor", Types.RANGE, "How long each pod runs once it has started. Without it they stay.");
    private static final Form SIZE =
            POD.field("weight", Types.integer(1, MOST_WEIGHT), 1, "How likely this size is, against the others.");

    static final Form FORM = POD.field("name", Types.TEXT, "The pods are NAME-1, NAME-2 and so on.")
            .field(
                    "rate",
                    Types.text(RATE.pattern(), "a rate such as 2/s, 30/m or 100/h"),
                    "Pods come at random, this many per s, m, h or d.")
            .field("every", Types.RANGE, "The gap between two pods.")
            .field("from", Types.DURATION, "0s", "When they begin to come.")
            .field("for", Types.DURATION, "For how long they come.")
            .field("count", Types.integer(0, MOST), "The most that come.")
            .field(
                    "sizes",
                    SIZE.list(),
                    "Kinds of pod, of which the seed picks one for each. A field of a size takes the place of the entry's.")
            .exactlyOne("rate", "every")
            .atLeastOne("for", "count");

    /** One kind of pod, with the sum of the weights up to and with its own. */
    private record Size(Pod model, @Nullable Range runFor, long weights) {}

    private final Position position;
    private final String stem;
    private final @Nullable Range every;
    private final double meanGap;
    private final long from;
    private final long end;
    private final int count;
    private final List<Size> sizes = new ArrayList<>();

    Generator(Input source, String defaultStem) {
        FORM.check(source);
        if (source.has("rate") == source.has("every")) {
            throw source.error("needs one of csv, rate and every");
        }
        if (!source.has("for") && !source.has("count")) {
            throw source.error("needs an end: for, or count");
        }
        position = source.position();
        stem = source.get("name").string(defaultStem);
        every = source.has("every") ? source.get("every").range() : null;
        meanGap = every == null ? gapOf(source.get("rate")) : every.min() / 2.0 + every.max() / 2.0;
        from = source.get("from").or(0L, Input::duration);
        end = Math.min(LONGEST, from + source.get("for").or(LONGEST, Input::duration));
        count = source.get("count").or(Integer.MAX_VALUE, given -> given.integer(0, MOST));
        List<Input> given = source.get("sizes").elements();
        given.forEach(SIZE::check);
        (given.isEmpty() ? List.of(source) : given).forEach(size -> add(source, size));
        boolean stay = sizes.stream().anyMatch(size -> size.runFor() == null);
        int most = stay ? MOST_THAT_STAY : MOST;
        if (count > most && (double) (end - from) >= meanGap * most) {
            throw source.error("would make more pods than the limit of " + most + (stay ? " without a runFor" : ""));
        }
    }

    private static double gapOf(Input rate) {
        Matcher parts = RATE.matcher(rate.text());
        if (!parts.matches() || Double.parseDouble(parts.group(1)) == 0) {
            throw rate.error("\"" + rate.text() + "\" is not a rate above 0, such as 2/s, 30/m or 100/h");
        }
        return (double) Durations.parse("1" + parts.group(2)) / Double.parseDouble(parts.group(1));
    }

    private void add(Input source, Input size) {
        Set<String> columns = new LinkedHashSet<>();
        PodMapping mapping = new PodMapping(source, size, columns);
        if (!columns.isEmpty()) {
            throw size.error("names the column " + columns.iterator().next() + ", but has no csv");
        }
        Input runFor = (size.has("runFor") ? size : source).get("runFor");
        long before = sizes.isEmpty() ? 0 : sizes.get(sizes.size() - 1).weights();
        sizes.add(new Size(
                mapping.model(Row.none(position)),
                runFor.isPresent() ? runFor.range() : null,
                before + size.get("weight").or(1, weight -> weight.integer(1, MOST_WEIGHT))));
    }

    Iterator<Arrival> draw(Rng random) {
        return new Iterator<>() {
            private long at = every == null ? from + gap(random) : from;
            private int made;

            @Override
            public boolean hasNext() {
                return made < count && at < end;
            }

            @Override
            public Arrival next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                Size size = size(random);
                long runFor =
                        size.runFor() == null ? Arrival.FOR_EVER : size.runFor().draw(random);
                made++;
                Arrival arrival = new Arrival(at, runFor, Arrival.FOR_EVER, stem + "-" + made, size.model(), position);
                at += gap(random);
                return arrival;
            }
        };
    }

    /** Only StrictMath gives the same logarithm on every machine. */
    private long gap(Rng random) {
        return every != null
                ? every.draw(random)
                : Math.min(LONGEST, Math.round(-meanGap * StrictMath.log(1 - random.nextDouble())));
    }

    private Size size(Rng random) {
        long drawn = random.nextLong(sizes.get(sizes.size() - 1).weights());
        int index = 0;
        while (sizes.get(index).weights() <= drawn) {
            index++;
        }
        return sizes.get(index);
    }
}
