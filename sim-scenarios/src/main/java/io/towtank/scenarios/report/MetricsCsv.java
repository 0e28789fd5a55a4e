package io.towtank.scenarios.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.towtank.scenarios.Result;
import io.towtank.scenarios.report.format.Style;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.math.BigDecimal;

/** The gauges as a tidy table, by RFC 4180. The rows of several runs can be put under one heading. */
final class MetricsCsv {
    /** A spreadsheet takes a cell that starts with one of these for a formula. */
    private static final String FORMULA_STARTS = "=+-@";

    private MetricsCsv() {}

    static void write(Result result, History history, OutputStream out) throws IOException {
        Writer writer = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
        writer.write("scenario,seed,node,metric,seconds,value\r\n");
        String run = cell(result.scenario().name()) + "," + result.seed() + ",";
        rows(run, history.cluster, writer);
        for (Track track : history.tracks()) {
            rows(run, track, writer);
        }
        writer.flush();
    }

    private static void rows(String run, Track track, Writer writer) throws IOException {
        for (Gauge gauge : Gauge.values()) {
            String start = run + cell(track.name) + "," + gauge.label() + ",";
            Series series = track.gauges.getOrDefault(gauge, new Series());
            if (series.size() == 0 || series.time(0) > 0) {
                writer.write(start + "0,0\r\n");
            }
            for (int i = 0; i < series.size(); i++) {
                String seconds = BigDecimal.valueOf(series.time(i), 9)
                        .stripTrailingZeros()
                        .toPlainString();
                writer.write(start + seconds + "," + series.value(i) + "\r\n");
            }
        }
    }

    private static String cell(String text) {
        String safe = Style.safe(text);
        String bare = safe.stripLeading();
        String inert = !bare.isEmpty() && FORMULA_STARTS.indexOf(bare.charAt(0)) >= 0 ? "'" + safe : safe;
        return inert.matches("[\\w.-]*") ? inert : '"' + inert.replace("\"", "\"\"") + '"';
    }
}
