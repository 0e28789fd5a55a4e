package io.towtank.scenarios.report;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.report.format.Style;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** The gauges as a tidy table, by RFC 4180. The rows of several runs can be put under one heading. */
final class MetricsCsv {
    /** A spreadsheet takes a cell that starts with one of these for a formula. */
    private static final String FORMULA_STARTS = "=+-@";

    /** Anything but a plain word is quoted, so that a spreadsheet that splits at semicolons keeps it in one cell. */
    private static final QuoteStrategy QUOTES = new QuoteStrategy() {
        private final Pattern plain = Pattern.compile("[\\w.-]*");

        @Override
        public boolean quoteValue(int line, int column, String value) {
            return !plain.matcher(value).matches();
        }
    };

    private MetricsCsv() {}

    static void write(Result result, History history, OutputStream out) throws IOException {
        CsvWriter csv = CsvWriter.builder().quoteStrategy(QUOTES).build(out);
        try {
            csv.writeRecord("scenario", "seed", "node", "metric", "seconds", "value");
            rows(result, history.cluster, csv);
            history.nodeHistories().forEach(nodeHistory -> rows(result, nodeHistory, csv));
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        csv.flush();
    }

    private static void rows(Result result, NodeHistory nodeHistory, CsvWriter csv) {
        String scenario = asText(result.scenario().name());
        String seed = Long.toString(result.seed());
        String node = asText(nodeHistory.name);
        Set<Gauge> gauges = new TreeSet<>(Gauge.STANDARD);
        gauges.addAll(nodeHistory.gauges.keySet());
        for (Gauge gauge : gauges) {
            TimeSeries series = nodeHistory.gauges.getOrDefault(gauge, new TimeSeries());
            if (series.size() == 0 || series.time(0) > 0) {
                csv.writeRecord(scenario, seed, node, asText(gauge.label()), "0", "0");
            }
            for (int i = 0; i < series.size(); i++) {
                String seconds = BigDecimal.valueOf(series.time(i), 9)
                        .stripTrailingZeros()
                        .toPlainString();
                csv.writeRecord(scenario, seed, node, asText(gauge.label()), seconds, Long.toString(series.value(i)));
            }
        }
    }

    private static String asText(String name) {
        String safe = Style.safe(name);
        String bare = safe.stripLeading();
        return !bare.isEmpty() && FORMULA_STARTS.indexOf(bare.charAt(0)) >= 0 ? "'" + safe : safe;
    }
}
