package io.towtank.scenarios.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.zip.GZIPOutputStream;

/**
 * Puts the report's page together from its resources. All that the run says is gzipped JSON in Base64, which keeps the
 * page small and lets no text of a user near the markup.
 */
final class Page {
    private static final List<String> SCRIPTS =
            List.of("base.js", "axis.js", "charts.js", "lanes.js", "why.js", "events.js", "main.js");
    private static final int BUFFER = 1 << 16;

    @FunctionalInterface
    interface Data {
        void write(JsonGenerator json) throws IOException;
    }

    private Page() {}

    static void write(OutputStream out, Data data) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(Base64.getEncoder().wrap(packed), BUFFER);
                JsonGenerator json = JsonReport.FACTORY.createGenerator(gzip)) {
            data.write(json);
        }
        StringBuilder script = new StringBuilder();
        for (String name : SCRIPTS) {
            script.append(resource(name));
        }
        String[] halves = resource("report.html")
                .replace("/* style */", resource("report.css"))
                .replace("/* script */", script)
                .split("DATA", 2);
        out.write(halves[0].getBytes(UTF_8));
        packed.writeTo(out);
        out.write(halves[1].getBytes(UTF_8));
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(Page.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
