package io.towtank.scenarios.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import io.towtank.scenarios.report.format.JsonReport;
import io.towtank.scenarios.support.Packaged;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Base64;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * Puts the report's page together from its resources. All that the run says is JSON: gzipped and in Base64 for a large
 * run, and otherwise plain, so that the page is drawn by the time it has loaded, as a screenshot needs.
 */
final class HtmlPage {
    private static final List<String> SUMMARY_SCRIPTS = List.of("base.js", "summary.js", "plot.js");
    private static final List<String> RUN_SCRIPTS = List.of(
            "base.js",
            "summary.js",
            "run.js",
            "axis.js",
            "charts.js",
            "lanes.js",
            "why.js",
            "outages.js",
            "events.js",
            "main.js");
    private static final int PACKED_FROM = 400_000;
    private static final int BUFFER = 1 << 16;

    /** Writes the fields of the page's one object. */
    @FunctionalInterface
    interface Data {
        void write(JsonGenerator json) throws IOException;
    }

    private HtmlPage() {}

    static void writeRun(OutputStream out, Data data) throws IOException {
        write(out, RUN_SCRIPTS, data);
    }

    static void writeSummary(OutputStream out, Data data) throws IOException {
        write(out, SUMMARY_SCRIPTS, data);
    }

    private static void write(OutputStream out, List<String> scripts, Data data) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(packed, BUFFER);
                JsonGenerator json = JsonReport.FACTORY.createGenerator(gzip)) {
            json.writeStartObject();
            data.write(json);
            json.writeEndObject();
        }
        StringBuilder script = new StringBuilder();
        for (String name : scripts) {
            script.append(Packaged.text(HtmlPage.class, name));
        }
        String[] halves = Packaged.text(HtmlPage.class, "report.html")
                .replace("/* style */", Packaged.text(HtmlPage.class, "report.css"))
                .replace("/* script */", script)
                .split("DATA", 2);
        out.write(halves[0].getBytes(UTF_8));
        out.write(embedded(packed.toByteArray()));
        out.write(halves[1].getBytes(UTF_8));
    }

    /** Without a {@code <}, no text of a user can end the element that holds it. */
    private static byte[] embedded(byte[] packed) throws IOException {
        if (packed.length >= PACKED_FROM) {
            return Base64.getEncoder().encode(packed);
        }
        try (InputStream json = new GZIPInputStream(new ByteArrayInputStream(packed))) {
            return new String(json.readAllBytes(), UTF_8)
                    .replace("<", "\\u003c")
                    .getBytes(UTF_8);
        }
    }
}
