package io.towtank.scenarios.report.format;

import io.towtank.core.Simulation;
import io.towtank.core.api.rules.Columns;
import io.towtank.core.kubelet.Usage;
import io.towtank.core.metrics.Metrics;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;

/** Objects as kubectl prints them, in order of namespace and name. */
public final class Tables {
    private static final long MEBIBYTE = 1 << 20;
    private static final String UNKNOWN = "<unknown>";

    private Tables() {}

    /** As {@code kubectl get pods} would at that time, with each pod's node. */
    public static Table pods(List<Pod> pods, long now, Style style) {
        boolean namespaces = needNamespaces(pods);
        Table table = new Table()
                .row(style::bold, cells(namespaces, "NAMESPACE", "NAME", "READY", "STATUS", "RESTARTS", "AGE", "NODE"));
        for (Pod pod : sorted(pods)) {
            UnaryOperator<String> paint =
                    isHealthy(pod) ? Style::safe : pod.phase() == Phase.FAILED ? style::bad : style::warning;
            table.row(
                    paint,
                    cells(
                            namespaces,
                            pod.namespace(),
                            pod.name(),
                            Columns.ready(pod),
                            Columns.status(pod),
                            Columns.restarts(pod, now),
                            Columns.age(pod.meta().creationTime(), now),
                            pod.isBound() ? pod.nodeName() : "<none>"));
        }
        return table;
    }

    /** As {@code kubectl get nodes} would at that time, with each node's taints. */
    public static Table nodes(List<Node> nodes, long now, Style style) {
        Table table = new Table().row(style::bold, List.of("NAME", "STATUS", "AGE", "TAINTS"));
        for (Node node : sorted(nodes)) {
            List<String> taints = node.taints().stream().map(Object::toString).toList();
            table.row(
                    node.isReady() ? Style::safe : style::bad,
                    List.of(
                            node.name(),
                            Columns.status(node),
                            Columns.age(node.meta().creationTime(), now),
                            taints.isEmpty() ? "<none>" : String.join(",", taints)));
        }
        return table;
    }

    /** As {@code kubectl top nodes}: percentages are of allocatable. */
    public static Table topNodes(Simulation simulation, Metrics metrics, Style style) {
        Table table =
                new Table().row(style::bold, List.of("NAME", "CPU(cores)", "CPU(%)", "MEMORY(bytes)", "MEMORY(%)"));
        for (Node node : sorted(simulation.server().list(Kind.NODE))) {
            Usage usage = metrics.usageOf(node);
            if (usage == null) {
                table.row(node.name(), UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN);
            } else {
                table.row(
                        node.name(),
                        usage.cpu() + "m",
                        percent(usage.cpu(), node.allocatable().cpu()),
                        usage.memory() / MEBIBYTE + "Mi",
                        percent(usage.memory(), node.allocatable().memory()));
            }
        }
        return table;
    }

    /** As {@code kubectl top pods}, which lists those that run. */
    public static Table topPods(Simulation simulation, Metrics metrics, Style style) {
        List<Pod> pods = sorted(simulation.server().list(Kind.POD));
        boolean namespaces = needNamespaces(pods);
        Table table =
                new Table().row(style::bold, cells(namespaces, "NAMESPACE", "NAME", "CPU(cores)", "MEMORY(bytes)"));
        for (Pod pod : pods) {
            Usage usage = metrics.usageOf(pod);
            if (usage != null) {
                table.row(
                        Style::safe,
                        cells(
                                namespaces,
                                pod.namespace(),
                                pod.name(),
                                usage.cpu() + "m",
                                usage.memory() / MEBIBYTE + "Mi"));
            }
        }
        return table;
    }

    /** Whether it is Ready or has succeeded, and is not terminating. */
    public static boolean isHealthy(Pod pod) {
        return !pod.isTerminating() && (pod.isReady() || pod.phase() == Phase.SUCCEEDED);
    }

    private static String percent(long used, long of) {
        return of == 0 ? UNKNOWN : (long) (100.0 * used / of) + "%";
    }

    private static boolean needNamespaces(List<Pod> pods) {
        return pods.stream().anyMatch(pod -> !pod.namespace().equals("default"));
    }

    private static List<String> cells(boolean withFirst, String... cells) {
        return List.of(cells).subList(withFirst ? 0 : 1, cells.length);
    }

    private static <T extends ApiObject> List<T> sorted(List<T> objects) {
        List<T> sorted = new ArrayList<>(objects);
        sorted.sort(Comparator.comparing(ApiObject::namespace).thenComparing(ApiObject::name));
        return sorted;
    }
}
