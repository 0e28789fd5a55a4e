package io.towtank.plugins.descheduler;

import io.towtank.core.actor.Extension;
import io.towtank.core.actor.Section;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.BadInputException;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.plugins.shared.CronSchedule;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How the descheduler is run, which its policy does not say. Without settings it runs {@link #once()}. Of several that
 * are given, the last replaces the others. A value that is out of range throws {@link BadInputException}.
 *
 * <pre>{@code Simulation.builder().with(DeschedulerSettings.every(Duration.ofMinutes(5)).asDryRun())}</pre>
 */
public final class DeschedulerSettings implements Extension {
    // The descheduler leaves its client's rate limit to client-go's defaults.
    private static final DeschedulerSettings ONCE = new DeschedulerSettings(null, null, false, 5, 10);

    private static final Form FORM = Form.EMPTY
            .field("interval", Types.DURATION, "As a Deployment: a pass at time 0, and then at this interval.")
            .field(
                    "schedule",
                    Types.TEXT,
                    "As a CronJob: a pass at each time of this cron schedule, in UTC unless it starts with CRON_TZ=.")
            .field("dryRun", Types.BOOLEAN, false, "Evicts nothing. The result lists what would go, and why.")
            .field(
                    "clientConnectionQps",
                    Types.NUMBER.with("minimum", 0.01, "maximum", 1000000),
                    5,
                    "How many evictions it may ask for in a second.")
            .field("clientConnectionBurst", Types.integer(1, 1_000_000), 10, "How many it may ask for at once.")
            .rule("not", Form.having("interval", "schedule"));

    static final Section SECTION = Section.of(
            "descheduler",
            "How the descheduler runs, if there is a DeschedulerPolicy. The default is one pass at time 0.",
            FORM,
            DeschedulerSettings::of);

    private final @Nullable Duration interval;
    private final @Nullable String schedule;
    private final boolean dryRun;
    private final double callsPerSecond;
    private final int burst;

    private DeschedulerSettings(
            @Nullable Duration interval, @Nullable String schedule, boolean dryRun, double callsPerSecond, int burst) {
        this.interval = interval;
        this.schedule = schedule;
        this.dryRun = dryRun;
        this.callsPerSecond = callsPerSecond;
        this.burst = burst;
    }

    /** Runs like a Job: one pass when the component starts. */
    public static DeschedulerSettings once() {
        return ONCE;
    }

    /** Runs like a Deployment: one pass when the component starts, and then one every interval. */
    public static DeschedulerSettings every(Duration interval) {
        if (interval.compareTo(Duration.ofSeconds(1)) < 0 || interval.toDays() > 3650) {
            throw new BadInputException("the interval must be between a second and ten years");
        }
        return new DeschedulerSettings(interval, null, false, ONCE.callsPerSecond, ONCE.burst);
    }

    /** Runs like a CronJob. The schedule is in UTC unless it starts with {@code CRON_TZ=}. */
    public static DeschedulerSettings onSchedule(String schedule) {
        CronSchedule.parse(schedule);
        return new DeschedulerSettings(null, schedule, false, ONCE.callsPerSecond, ONCE.burst);
    }

    /** Reads a scenario's {@code descheduler}. */
    public static DeschedulerSettings of(Input section) {
        FORM.check(section);
        Input interval = section.get("interval");
        Input schedule = section.get("schedule");
        if (interval.isPresent() && schedule.isPresent()) {
            throw schedule.error("give either an interval or a schedule, not both");
        }
        DeschedulerSettings settings = ONCE;
        if (schedule.isPresent()) {
            settings = schedule.parsed(() -> onSchedule(schedule.string()));
        } else if (interval.isPresent() && interval.duration() != 0) {
            settings = interval.parsed(() -> every(Duration.ofNanos(interval.duration())));
        }
        DeschedulerSettings withDryRun = section.get("dryRun").bool(false) ? settings.asDryRun() : settings;
        Input rate = section.get("clientConnectionQps");
        int burst = section.get("clientConnectionBurst").or(ONCE.burst, given -> given.integer(1, 1_000_000));
        return rate.parsed(() -> withDryRun.withRateLimit(rate.or(ONCE.callsPerSecond, Input::decimal), burst));
    }

    /** Evicts nothing, and lists what would go in {@link DeschedulerFindings#wouldEvict()}. */
    public DeschedulerSettings asDryRun() {
        return new DeschedulerSettings(interval, schedule, true, callsPerSecond, burst);
    }

    /** Limits the rate of eviction requests. The default is 5 a second after a burst of 10. */
    public DeschedulerSettings withRateLimit(double perSecond, int burstSize) {
        if (!(perSecond >= 0.01 && perSecond <= 1e6) || burstSize < 1 || burstSize > 1_000_000) {
            throw new BadInputException(
                    "the rate must be from 0.01 to 1000000 a second, and the burst from 1 to 1000000");
        }
        return new DeschedulerSettings(interval, schedule, dryRun, perSecond, burstSize);
    }

    Optional<Duration> interval() {
        return Optional.ofNullable(interval);
    }

    Optional<String> schedule() {
        return Optional.ofNullable(schedule);
    }

    boolean isDryRun() {
        return dryRun;
    }

    double callsPerSecond() {
        return callsPerSecond;
    }

    int burst() {
        return burst;
    }
}
