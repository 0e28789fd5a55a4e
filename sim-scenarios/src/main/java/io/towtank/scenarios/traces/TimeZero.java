package io.towtank.scenarios.traces;

import io.towtank.core.manifest.Input;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Times;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts the CSV files of a scenario on one clock: the earliest date in any of them is time 0. */
public final class TimeZero {
    static final Form FORM = Form.EMPTY.field(
            "fromFirst",
            Types.BOOLEAN,
            false,
            "This file's earliest row is time 0. Otherwise dates, and times since 1970, count from the earliest in all files.");

    /** No run lasts for 31 years, so a time from here on counts from 1970. */
    private static final long SINCE_1970 = Times.seconds(1_000_000_000);

    /** The earliest time in a file. */
    record Start(Input source, Trace.Moment first) {
        private boolean standsAlone() {
            return source.get("fromFirst").bool(false);
        }

        private boolean isDate() {
            return !standsAlone() && (first.dated() || first.time() >= SINCE_1970);
        }
    }

    private final @Nullable Start earliest;

    /** Refuses a dated file that would only begin after the run's end, as it is most likely of another day. */
    public TimeZero(Arrivals arrivals, Input signals, OptionalLong duration) {
        List<Start> dated = Stream.concat(arrivals.starts(), SignalTable.starts(signals))
                .filter(Start::isDate)
                .sorted(Comparator.comparingLong(start -> start.first().time()))
                .toList();
        earliest = dated.isEmpty() ? null : dated.get(0);
        for (Start start : dated) {
            if (delayOf(start) > duration.orElse(SINCE_1970)) {
                throw start.source()
                        .get("csv")
                        .error("its first date is " + Durations.format(delayOf(start)) + " after that of "
                                + dated.get(0).source().get("csv").string()
                                + ", and so after the end of the run; to start it at time 0, set fromFirst: true");
            }
        }
    }

    /** The date that the files give time 0, if any is dated. */
    public Optional<Instant> date() {
        return Optional.ofNullable(earliest)
                .map(start -> Times.toInstant(start.first().time()));
    }

    /** How long after time 0 that file's earliest row comes. */
    long delayOf(Start start) {
        long zero = earliest != null && start.isDate() ? earliest.first().time() : 0;
        return start.standsAlone() ? 0 : start.first().time() - zero;
    }
}
