package io.towtank.plugins.keda;

import io.towtank.core.api.rules.Validation;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Times;
import io.towtank.core.signal.Series;
import io.towtank.plugins.shared.CronSchedule;

/** The value of a {@code cron} trigger: its replicas from each start to the next end, and else 0. */
record CronWindow(CronSchedule start, CronSchedule end, long peak, String description) implements Series {

    static CronWindow of(Fields metadata) {
        String zone = required(metadata, "timezone");
        String start = required(metadata, "start");
        String end = required(metadata, "end");
        long replicas = Quantity.parse(required(metadata, "desiredReplicas")).millis();
        if (start.equals(end)) {
            throw new BadInputException("start and end can not have exactly same time input");
        }
        if (replicas <= 0) {
            throw new BadInputException("no desiredReplicas specified");
        }
        return new CronWindow(
                schedule(start, zone),
                schedule(end, zone),
                replicas,
                "the cron trigger from \"" + start + "\" to \"" + end + "\" (" + zone + ")");
    }

    private static String required(Fields metadata, String key) {
        String text = Trigger.setting(metadata, key);
        if (text.isEmpty()) {
            throw Validation.required("metadata." + key, "");
        }
        return text;
    }

    private static CronSchedule schedule(String text, String zone) {
        CronSchedule schedule = CronSchedule.parse(text, zone);
        if (text.startsWith("@") || schedule.next(0) == Times.NEVER) {
            throw new BadInputException("\"" + text + "\" is not a schedule of five fields that comes due");
        }
        return schedule;
    }

    @Override
    public long millisAt(long time) {
        return start.next(time) < end.next(time) ? 0 : peak;
    }

    @Override
    public long steadyUntil(long time) {
        return Math.min(start.next(time), end.next(time));
    }

    @Override
    public long nextPoint(long origin, long time) {
        return time < end.next(start.next(origin)) ? steadyUntil(time) : Times.FOREVER;
    }

    @Override
    public boolean repeats() {
        return true;
    }
}
