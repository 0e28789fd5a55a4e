package io.towtank.bench;

import io.towtank.core.model.Times;
import java.time.OffsetDateTime;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OutputTimeUnit;

/** Parses a timestamp in the API's form, of which a large dump holds millions. */
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class TimesBench extends Suite {
    private final String timestamp = Times.format(20_000 * Times.DAY);

    @Benchmark
    public long byHand() {
        return Times.parse(timestamp);
    }

    @Benchmark
    public long withJdk() {
        return Times.of(OffsetDateTime.parse(timestamp).toInstant());
    }
}
