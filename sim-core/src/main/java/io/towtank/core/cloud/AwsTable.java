package io.towtank.core.cloud;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Resources;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The packaged facts about EC2's instance types, which are read when this class is first used. */
final class AwsTable {
    static final String LABEL_PREFIX = "karpenter.k8s.aws/instance-";
    static final List<Row> ROWS = read();

    private static final int FIRST_LABEL = 4;

    /**
     * One instance type.
     *
     * @param pods how many pods its network interfaces have addresses for
     * @param devices its extended resources
     */
    record Row(String name, double price, long pods, Labels labels, Resources devices) {
        /** The number in one of AWS's labels, or 0. */
        long number(String label) {
            return Long.parseLong(labels.toFields().string(LABEL_PREFIX + label, "0"));
        }
    }

    private AwsTable() {}

    /** The on-demand price, or 0 for a type that is not listed. */
    static double priceOf(String type) {
        return ROWS.stream()
                .filter(row -> row.name().equals(type))
                .mapToDouble(Row::price)
                .findFirst()
                .orElse(0);
    }

    private static List<Row> read() {
        List<String[]> lines;
        try (InputStream in = Objects.requireNonNull(AwsTable.class.getResourceAsStream("aws-instance-types.csv"))) {
            lines = new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .map(line -> line.split(",", -1))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        List<String> keys = Stream.of(lines.get(0))
                .map(column -> column.contains("/") ? column : LABEL_PREFIX + column)
                .toList();
        String[] cells = new String[keys.size()];
        List<Row> rows = new ArrayList<>();
        for (String[] line : lines.subList(1, lines.size())) {
            for (int i = 0; i < line.length; i++) {
                cells[i] = line[i].isEmpty() ? cells[i] : line[i];
            }
            rows.add(row(keys, cells));
        }
        return List.copyOf(rows);
    }

    private static Row row(List<String> keys, String[] cells) {
        String name = cells[0];
        Fields.Builder labels = Fields.builder()
                .put("kubernetes.io/arch", cells[3])
                .put(LABEL_PREFIX + "family", name.substring(0, name.indexOf('.')))
                .put(LABEL_PREFIX + "size", name.substring(name.indexOf('.') + 1));
        Resources devices = Resources.NONE;
        for (int i = FIRST_LABEL; i < cells.length; i++) {
            if (cells[i].equals("-")) {
                continue;
            }
            if (keys.get(i).startsWith(LABEL_PREFIX)) {
                labels.put(keys.get(i), cells[i].equals("''") ? "" : cells[i]);
            } else {
                devices = devices.with(keys.get(i), Long.parseLong(cells[i]));
            }
        }
        return new Row(
                name, Double.parseDouble(cells[1]), Long.parseLong(cells[2]), Labels.of(labels.build()), devices);
    }
}
