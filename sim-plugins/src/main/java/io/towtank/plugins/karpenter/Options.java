package io.towtank.plugins.karpenter;

import io.towtank.core.actor.Flags;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.engine.Range;
import io.towtank.core.gaps.AddOns;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Times;
import io.towtank.core.schema.Types;
import io.towtank.core.schema.ValueType;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Karpenter's flags. Durations are nanoseconds. */
final class Options {
    private static final List<String> OTHER_FLAGS = List.of(
            "karpenter-service",
            "metrics-port",
            "health-probe-port",
            "kube-client-qps",
            "kube-client-burst",
            "enable-profiling",
            "disable-leader-election",
            "disable-cluster-state-observability",
            "leader-election-name",
            "leader-election-namespace",
            "memory-limit",
            "cpu-requests",
            "log-level",
            "log-output-paths",
            "log-error-output-paths",
            "cluster-name",
            "cluster-endpoint",
            "cluster-ca-bundle",
            "eks-control-plane",
            "isolated-vpc",
            "interruption-queue",
            "reserved-enis",
            "vm-memory-overhead-percent");
    private static final Pattern DECISIVE = Pattern.compile("reserved-enis|vm-memory-overhead-percent");
    private static final String SPOT_TO_SPOT = "SpotToSpotConsolidation";
    private static final List<String> UNMODELLED_GATES = List.of("NodeRepair", "NodeOverlay", "StaticCapacity");
    private static final String GATE_NAMES = SPOT_TO_SPOT + "|ReservedCapacity|" + String.join("|", UNMODELLED_GATES);
    private static final String GATES = "((" + GATE_NAMES + ")=(true|false)(, ?|$))*";
    private static final String GATES_EXPECTED =
            "GATE=true or GATE=false, with commas between them, where GATE is " + GATE_NAMES;

    final Range provisioning;
    final long batchIdle;
    final long batchMax;
    final boolean ignoresPreferences;
    final boolean strictMinValues;
    final boolean spotToSpot;

    private final Flags flags;
    private final boolean ignoresDevices;
    private final List<String> gates;

    Options(KarpenterSettings settings) {
        provisioning = settings.provisioning;
        flags = new Flags(settings.flags);
        batchIdle =
                flags.duration("batch-idle-duration", Times.SECOND, "A batch ends this long after its last new pod.");
        batchMax = flags.duration("batch-max-duration", 10 * Times.SECOND, "The longest that a batch stays open.");
        ignoresPreferences = !isFirst(
                "preference-policy",
                "Respect",
                "Ignore",
                "Whether a pod's preferences are met as long as they can be.");
        strictMinValues =
                isFirst("min-values-policy", "Strict", "BestEffort", "Whether `minValues` may be lowered for a pod.");
        ignoresDevices = flags.bool("ignore-dra-requests", true, "Pods with resource claims get no node.");
        Input given = flags.get(
                "feature-gates",
                Types.text(GATES, GATES_EXPECTED),
                "",
                "Gates such as `SpotToSpotConsolidation=true`, with commas between them.");
        if (!given.string("").matches(GATES)) {
            throw given.error("expected " + GATES_EXPECTED);
        }
        gates = List.of(given.string("").split(", ?", -1));
        spotToSpot = isOn(SPOT_TO_SPOT);
    }

    private boolean isFirst(String name, String first, String second, String description) {
        return flags.get(name, Types.oneOf(first, second), first, description)
                .or(first, word -> word.oneOf("value", List.of(first, second)))
                .equals(first);
    }

    private boolean isOn(String gate) {
        return gates.contains(gate + "=true");
    }

    /** Refuses the flags that Karpenter does not have, and reports those that are not modelled. */
    void review(Reporter reporter) {
        flags.refuseOthers(OTHER_FLAGS, DECISIVE, reporter);
        for (String gate : UNMODELLED_GATES) {
            if (isOn(gate)) {
                reporter.report(
                        AddOns.KARPENTER.everywhere(flags.get("feature-gates").error(gate + " is not modelled")));
            }
        }
        if (!ignoresDevices) {
            reporter.report(AddOns.KARPENTER.everywhere(
                    flags.get("ignore-dra-requests").error("planning pods with resource claims is not modelled")));
        }
    }

    /** How long a node is spared after a pod was planned onto it. */
    long nominationWindow() {
        return Math.max(2 * batchMax, 10 * Times.SECOND);
    }

    static ValueType flagsType() {
        return new Options(KarpenterSettings.of(Map.of())).flags.type(OTHER_FLAGS);
    }
}
