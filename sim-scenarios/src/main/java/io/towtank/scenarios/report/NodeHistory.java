package io.towtank.scenarios.report;

import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Key;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The history of the nodes of one name, or of the whole cluster. */
final class NodeHistory {
    /** Ordered from best to worst, so that downsampling keeps the worst. The page refers to them by index. */
    static final List<String> STATES = List.of("", "Ready", "Cordoned", "Under pressure", "NotReady");

    final String name;
    final int index;
    final TimeSeries states = new TimeSeries();
    final Map<Gauge, TimeSeries> gauges = new TreeMap<>();
    /** The pods that are on it now. */
    final Map<Key<Pod>, Pod> pods = new LinkedHashMap<>();

    String zone = "";

    @Nullable
    Node node;

    NodeHistory(String name, int index) {
        this.name = name;
        this.index = index;
    }

    long last(Gauge gauge) {
        TimeSeries series = gauges.get(gauge);
        return series == null ? 0 : series.last();
    }

    void add(Gauge gauge, long time, long change, int limit) {
        TimeSeries series = gauges.computeIfAbsent(gauge, unseen -> new TimeSeries());
        series.put(time, series.last() + change, limit);
    }

    void update(@Nullable Node latest, long time, int limit) {
        node = latest;
        if (latest != null) {
            zone = Objects.requireNonNullElse(NodeGroup.zoneOf(latest), "");
        }
        states.put(time, STATES.indexOf(latest == null ? "" : state(latest)), limit);
    }

    private static String state(Node node) {
        if (!node.isReady()) {
            return "NotReady";
        }
        for (Condition condition : node.conditions().all()) {
            if (condition.isTrue() && condition.type().endsWith("Pressure")) {
                return "Under pressure";
            }
        }
        return node.isUnschedulable() ? "Cordoned" : "Ready";
    }
}
