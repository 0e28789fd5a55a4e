package io.towtank.core.kubelet;

import io.towtank.core.actor.Backoff;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Times;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.core.schema.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The settings of a kubelet: those of its node group, over the {@code KubeletConfiguration}, over the defaults. */
public final class KubeletConfig {
    /** The switches under {@code towtank}, which the real kubelet lacks. */
    private static final Form OWN = Form.EMPTY
            .field(
                    "hangAt",
                    Types.QUANTITY.or(Types.text("\\d{1,3}(\\.\\d+)?%", "a share such as 98%")),
                    "The node falls silent once its pods use this much memory: a quantity, or a share of the capacity such as 98%.")
            .field(
                    "mirrorPodFirst",
                    Types.BOOLEAN,
                    false,
                    "The kubelet makes a static pod's mirror, and waits for it, before it preempts.")
            .field(
                    "requireConfigMapsAndSecrets",
                    Types.BOOLEAN,
                    false,
                    "The input shows every ConfigMap and Secret, with its keys, so pods of time 0 wait for missing ones too.");

    static final ValueType TYPE = Types.OBJECT.with(
            "properties",
            ValueType.ANY.with("towtank", OWN.with("description", "Switches that the real kubelet lacks.")));

    private static final String MEMORY = "memory.available";
    private static final String DISK = "nodefs.available";
    private static final String IMAGES = "imagefs.available";
    private static final List<String> SIGNALS = List.of(
            MEMORY,
            "allocatableMemory.available",
            DISK,
            "nodefs.inodesFree",
            IMAGES,
            "imagefs.inodesFree",
            "containerfs.available",
            "containerfs.inodesFree",
            "pid.available");
    private static final Threshold DEFAULT_MEMORY = new Threshold(Quantity.parse("100Mi"), 0);
    private static final Threshold DEFAULT_DISK = new Threshold(null, 0.1f);
    private static final Threshold DEFAULT_IMAGES = new Threshold(null, 0.15f);

    final List<EvictionThresholds.Rule> memoryRules;

    /** The node has one disk, for images and pods alike. */
    final List<EvictionThresholds.Rule> diskRules;

    final boolean isolatesStorage;

    /** In seconds. */
    final long maxPodGrace;

    final long pressureTransition;
    final boolean enforcesAllocatable;
    final boolean isNotifiedOfMemory;
    final Backoff restarts;
    final int parallelPulls;
    final List<NodeShutdown.Group> shutdownGroups;
    final List<Fields> taints;
    final @Nullable Threshold hangAt;
    final boolean mirrorPodFirst;
    final boolean requiresConfig;

    private final Input cluster;
    private final Input group;
    private final Threshold hardMemory;
    private final Threshold hardDisk;
    private final Resources reserved;
    private final List<String> allowedSysctls;
    private final int maxPods;
    private final int podsPerCore;

    public KubeletConfig(Input cluster, @Nullable NodeGroup nodeGroup) {
        Input entry = nodeGroup == null ? Input.of(Fields.EMPTY, "") : nodeGroup.input();
        this.cluster = cluster;
        this.group = entry.get("kubelet");
        boolean defaults = !get("evictionHard").isPresent()
                || get("mergeDefaultEvictionSettings").bool(false);
        hardMemory = threshold("evictionHard", MEMORY, defaults ? DEFAULT_MEMORY : Threshold.NONE);
        hardDisk = threshold("evictionHard", DISK, defaults ? DEFAULT_DISK : Threshold.NONE);
        memoryRules = rules(MEMORY, hardMemory);
        diskRules = rules(DISK, hardDisk);
        diskRules.addAll(rules(IMAGES, threshold("evictionHard", IMAGES, defaults ? DEFAULT_IMAGES : Threshold.NONE)));
        isolatesStorage = get("localStorageCapacityIsolation").bool(true);
        maxPodGrace = get("evictionMaxPodGracePeriod").or(0L, Input::number);
        // Generated files write 0s for what they leave to the default.
        long transition = get("evictionPressureTransitionPeriod").or(0L, Input::duration);
        pressureTransition = transition == 0 ? 5 * Times.MINUTE : transition;
        enforcesAllocatable =
                get("enforceNodeAllocatable").or(true, list -> list.strings().contains("pods"));
        isNotifiedOfMemory = get("kernelMemcgNotification").bool(false);
        allowedSysctls = get("allowedUnsafeSysctls").strings();
        Input period = get("crashLoopBackOff").only("maxContainerRestartPeriod").get("maxContainerRestartPeriod");
        long longest = period.or(5 * Times.MINUTE, Input::duration);
        if (longest < Times.SECOND || longest > 5 * Times.MINUTE) {
            throw period.error("must be from 1s to 5m");
        }
        restarts = new Backoff(Math.min(10 * Times.SECOND, longest), longest);
        taints =
                get("registerWithTaints").elements().stream().map(Input::fields).toList();
        parallelPulls = parallelPulls();
        shutdownGroups = NodeShutdown.groups(this::get);
        maxPods = get("maxPods").or(0, count -> count.integer(0, Integer.MAX_VALUE));
        podsPerCore = get("podsPerCore").or(0, count -> count.integer(0, Integer.MAX_VALUE));
        Resources both = reservation("kubeReserved").plus(reservation("systemReserved"));
        long cpus = get("reservedSystemCPUs").or(0, KubeletConfig::countCpus);
        reserved = cpus > 0 ? both.with(Resources.CPU, cpus * 1000) : both;
        Input hang = own("hangAt");
        hangAt = hang.isPresent() ? Threshold.of(hang) : null;
        mirrorPodFirst = own("mirrorPodFirst").bool(false);
        requiresConfig = own("requireConfigMapsAndSecrets").bool(false);
    }

    /** A node's status with the {@code capacity} and {@code allocatable} that it lacks. */
    public Fields withResources(Fields status) {
        Fields given = status.object("allocatable");
        Fields capacity = status.object("capacity");
        // Reading them here puts the path of a bad quantity into the complaint.
        status.object("allocatable", Resources::of);
        Resources whole = status.object("capacity", Resources::of);
        if (!given.isEmpty()) {
            Fields allocatable = given.has(Resources.PODS)
                    ? given
                    : given.with(
                            Resources.PODS, capacity.has(Resources.PODS) ? capacity.get(Resources.PODS) : pods(given));
            return status.with("capacity", capacity.isEmpty() ? allocatable : capacity)
                    .with("allocatable", allocatable);
        }
        if (maxPods > 0 || podsPerCore > 0 || !capacity.has(Resources.PODS)) {
            capacity = capacity.with(Resources.PODS, pods(capacity));
        }
        long hugePages = 0;
        for (String name : whole.otherNames()) {
            hugePages += name.startsWith("hugepages-") ? whole.get(name) : 0;
        }
        Resources kept = reserved.plus(Resources.NONE
                .with(Resources.MEMORY, hardMemory.of(whole.memory()) + hugePages)
                .with(Resources.EPHEMERAL_STORAGE, hardDisk.of(whole.ephemeralStorage())));
        Fields allocatable = capacity;
        for (String name : kept.names()) {
            if (capacity.has(name)) {
                long left = Math.max(0, whole.get(name) - kept.get(name));
                allocatable = allocatable.with(name, Quantity.of(name, left).toString());
            }
        }
        return status.with("capacity", capacity).with("allocatable", allocatable);
    }

    /** Whether {@code allowedUnsafeSysctls} has that name, or a pattern such as {@code net.*} for it. */
    boolean allowsSysctl(String name) {
        return allowedSysctls.stream()
                .map(each -> each.replace('/', '.'))
                .anyMatch(each ->
                        each.endsWith("*") ? name.startsWith(each.substring(0, each.length() - 1)) : name.equals(each));
    }

    /** Unless {@code serializeImagePulls} is given, a limit above 1 switches it off. */
    private int parallelPulls() {
        Input limit = get("maxParallelImagePulls");
        int most = limit.or(0, count -> count.integer(1, Integer.MAX_VALUE));
        boolean serial = get("serializeImagePulls").bool(most < 2);
        if (serial && most > 1) {
            throw limit.error("cannot be above 1 unless serializeImagePulls is false");
        }
        return serial ? 1 : most == 0 ? Integer.MAX_VALUE : most;
    }

    private String pods(Fields resources) {
        long most = maxPods > 0 ? maxPods : 110;
        long cores = Resources.of(resources).cpu() / 1000;
        return Long.toString(podsPerCore > 0 ? Math.min(most, cores * podsPerCore) : most);
    }

    private Input get(String field) {
        return (group.has(field) ? group : cluster).get(field);
    }

    /** A switch that the real kubelet does not have. */
    private Input own(String field) {

        Input ofCluster = OWN.check(cluster.get("towtank")).get(field);
        Input ofGroup = OWN.check(group.get("towtank")).get(field);
        return ofGroup.isPresent() ? ofGroup : ofCluster;
    }

    /** The hard and the soft threshold of a signal. */
    private List<EvictionThresholds.Rule> rules(String signal, Threshold hard) {
        Threshold soft = threshold("evictionSoft", signal, Threshold.NONE);
        Threshold reclaim = threshold("evictionMinimumReclaim", signal, Threshold.NONE);
        Input grace = get("evictionSoftGracePeriod").only("signal", SIGNALS).get(signal);
        if (!soft.equals(Threshold.NONE) && !grace.isPresent()) {
            throw get("evictionSoft").error("needs an evictionSoftGracePeriod for " + signal);
        }
        return new ArrayList<>(List.of(
                new EvictionThresholds.Rule(hard, false, 0, reclaim),
                new EvictionThresholds.Rule(soft, true, grace.or(0L, Input::duration), reclaim)));
    }

    private Threshold threshold(String field, String signal, Threshold otherwise) {
        Threshold level = otherwise;
        for (Map.Entry<String, Input> entry :
                get(field).only("signal", SIGNALS).entries().entrySet()) {
            Threshold given = Threshold.of(entry.getValue());
            if (entry.getKey().equals(signal)) {
                // 100% is the documented way to switch a threshold off.
                level = given.share() == 1 ? Threshold.NONE : given;
            }
        }
        return level;
    }

    private Resources reservation(String field) {
        Input list = get(field).only("resource", List.of("cpu", "memory", "ephemeral-storage", "pid"));
        list.entries().values().forEach(Threshold::of);
        return list.parsed(() -> Resources.of(list.fields().without("pid")));
    }

    /** Counts a list such as {@code 0-3,8}. */
    private static int countCpus(Input list) {
        int count = 0;
        for (String part : list.text().isEmpty() ? new String[0] : list.text().split(",", -1)) {
            String[] ends = part.strip().split("-", -1);
            if (!part.strip().matches("[0-9]{1,5}(-[0-9]{1,5})?")) {
                throw list.error("is not a list of CPUs such as 0-3,8");
            }
            count += Math.abs(Integer.parseInt(ends[ends.length - 1]) - Integer.parseInt(ends[0])) + 1;
        }
        return count;
    }
}
