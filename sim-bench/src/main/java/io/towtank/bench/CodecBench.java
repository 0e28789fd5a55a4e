package io.towtank.bench;

import com.fasterxml.jackson.core.JsonGenerator;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.manifest.reader.ObjectWriter;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.report.format.JsonReport;
import java.io.IOException;
import java.io.OutputStream;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OutputTimeUnit;

/** The two hand-written fast paths of reading and writing, each beside the plain code that it replaces. */
public class CodecBench extends Suite {
    private final List<Pod> pods = Scenario.parse(Workload.named("basic", 5000).toJson())
            .play()
            .simulation()
            .server()
            .list(Kind.POD);
    private final String timestamp = Times.format(pods.get(0).meta().creationTime());

    @Benchmark
    public void writePodsCached() throws IOException {
        try (JsonGenerator json = JsonReport.FACTORY.createGenerator(OutputStream.nullOutputStream())) {
            ObjectWriter writer = new ObjectWriter(JsonReport.FACTORY, json);
            for (Pod pod : pods) {
                writer.write(pod);
            }
        }
    }

    @Benchmark
    public void writePodsPlainly() throws IOException {
        try (JsonGenerator json = JsonReport.FACTORY.createGenerator(OutputStream.nullOutputStream())) {
            for (Pod pod : pods) {
                Json.write(pod.toFields(), json);
            }
        }
    }

    @Benchmark
    @OutputTimeUnit(TimeUnit.NANOSECONDS)
    public long parseTimeByHand() {
        return Times.parse(timestamp);
    }

    @Benchmark
    @OutputTimeUnit(TimeUnit.NANOSECONDS)
    public long parseTimeWithJdk() {
        return Times.of(OffsetDateTime.parse(timestamp).toInstant());
    }
}
