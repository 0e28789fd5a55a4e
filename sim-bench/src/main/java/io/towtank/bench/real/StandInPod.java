package io.towtank.bench.real;

import io.towtank.core.actor.Latencies;
import io.towtank.core.engine.Rng;
import io.towtank.core.engine.Timing;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Times;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pod's containers, which start, turn Ready and exit together, at the times that the scenario declares. */
final class StandInPod {
    private static final String RUN_FOR = "towtank/run-for";
    private static final String EXIT_CODE = "towtank/exit-code";
    private static final String READY_AFTER = "towtank/ready-after";
    private static final String STOP_AFTER = "towtank/stop-after";
    static final Set<String> ANNOTATIONS = Set.of(RUN_FOR, EXIT_CODE, READY_AFTER, STOP_AFTER);

    private static final long A_YEAR = 365 * Times.DAY;
    private static final long LEAST_GRACE = 2 * Times.SECOND;
    private static final int KILLED = 137;
    private static final int INTERRUPTED = 143;

    interface Reporter {
        void report(StandInPod pod) throws IOException, InterruptedException;
    }

    private final WallClockLoop loop;
    private final Timing timing;
    private final Rng random;
    private final Reporter reporter;
    private Fields pod;
    private @Nullable Instant started;
    private @Nullable Instant finished;
    private @Nullable Long graceSeconds;
    private Instant readinessChanged = Instant.now();
    private boolean ready;
    private int exitCode;

    StandInPod(Fields pod, WallClockLoop loop, Timing timing, Rng random, Reporter reporter) {
        this.pod = pod;
        this.loop = loop;
        this.timing = timing;
        this.random = random;
        this.reporter = reporter;
        loop.after(timing.rangeOf(Latencies.POD_STARTUP).draw(random), this::start);
    }

    Fields pod() {
        return pod;
    }

    void update(Fields latest) {
        pod = latest;
        Long grace = pod.object("metadata").number("deletionGracePeriodSeconds");
        if (grace != null && !grace.equals(graceSeconds)) {
            graceSeconds = grace;
            stop(Math.max(LEAST_GRACE, Times.seconds(grace)));
        }
    }

    private void start() throws IOException, InterruptedException {
        if (graceSeconds != null) {
            return;
        }
        started = Instant.now();
        loop.after(
                declared(RUN_FOR, A_YEAR),
                () -> finish(Integer.parseInt(annotations().string(EXIT_CODE, "0"))));
        long readyAfter = declared(READY_AFTER, 0);
        if (readyAfter > 0) {
            reporter.report(this);
        }
        loop.after(readyAfter, () -> setReady(finished == null));
    }

    private void stop(long grace) {
        long needed =
                declared(STOP_AFTER, timing.rangeOf(Latencies.POD_SHUTDOWN).draw(random));
        boolean interruptsJob = !annotations().has(STOP_AFTER)
                && pod.object("metadata").object("labels").has("job-name");
        int code = started == null || needed > grace ? KILLED : interruptsJob ? INTERRUPTED : 0;
        loop.after(started == null || finished != null ? 0 : Math.min(needed, grace), () -> finish(code));
    }

    private void finish(int code) throws IOException, InterruptedException {
        if (finished == null) {
            finished = Instant.now();
            exitCode = code;
        }
        setReady(false);
    }

    private void setReady(boolean value) throws IOException, InterruptedException {
        if (ready != value) {
            ready = value;
            readinessChanged = Instant.now();
        }
        reporter.report(this);
    }

    private long declared(String annotation, long otherwise) {
        String text = annotations().string(annotation);
        return text == null
                ? otherwise
                : text.equals("never") ? A_YEAR : Durations.parseRange(text).draw(random);
    }

    private Fields annotations() {
        return pod.object("metadata").object("annotations");
    }

    boolean hasStatus() {
        return started != null || finished != null;
    }

    boolean mayBeRemoved() {
        return graceSeconds != null && finished != null;
    }

    Fields status() {
        String began = String.valueOf(started == null ? finished : started);
        Fields state = finished == null
                ? Fields.of("running", Fields.of("startedAt", began))
                : Fields.of(
                        "terminated",
                        Fields.of(
                                "startedAt",
                                began,
                                "finishedAt",
                                finished.toString(),
                                "exitCode",
                                exitCode,
                                "reason",
                                exitCode == 0 ? "Completed" : "Error"));
        List<Fields> containers = pod.object("spec").objects("containers").stream()
                .map(container -> Fields.of(
                        "name",
                        container.string("name"),
                        "image",
                        container.string("image"),
                        "imageID",
                        "",
                        "restartCount",
                        0,
                        "ready",
                        ready,
                        "state",
                        state))
                .toList();
        List<Fields> conditions = Stream.of("ContainersReady", "Ready")
                .map(type -> Fields.of(
                        "type",
                        type,
                        "status",
                        ready ? "True" : "False",
                        "lastTransitionTime",
                        readinessChanged.toString()))
                .toList();
        return Fields.of(
                "phase",
                finished == null ? "Running" : exitCode == 0 ? "Succeeded" : "Failed",
                "startTime",
                began,
                "conditions",
                conditions,
                "containerStatuses",
                containers);
    }
}
