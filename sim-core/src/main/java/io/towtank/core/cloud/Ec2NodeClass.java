package io.towtank.core.cloud;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Resources;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** What an {@code EC2NodeClass} makes of an instance type: its capacity, and what the kubelet keeps back. */
final class Ec2NodeClass {
    static final String GROUP = "karpenter.k8s.aws";

    private static final long MI = 1 << 20;
    private static final long GI = 1 << 30;
    /** The share of the memory that the operating system never sees. */
    private static final double VM_OVERHEAD = 0.075;

    private final Fields spec;
    private final Fields kubelet;
    private final String family;

    Ec2NodeClass(Fields spec) {
        this.spec = spec;
        this.kubelet = spec.object("kubelet");
        String alias = spec.objects("amiSelectorTerms").stream()
                .map(term -> term.string("alias", ""))
                .collect(Collectors.joining());
        this.family = spec.string("amiFamily", alias).toLowerCase(Locale.ROOT);
    }

    /** What it asks for that the packaged table cannot tell. */
    Optional<String> unmodelled() {
        if (family.startsWith("windows")) {
            return Optional.of("Windows nodes");
        }
        return spec.list("capacityReservationSelectorTerms").isEmpty()
                ? Optional.empty()
                : Optional.of("capacity reservations");
    }

    Resources capacity(AwsTable.Row row) {
        long cores = row.number("cpu");
        // The firmware of Graviton takes 64Mi.
        long mebibytes = row.number("memory") - ("arm64".equals(row.labels().get("kubernetes.io/arch")) ? 64 : 0);
        long pods = kubelet.number("maxPods", row.pods());
        long podsPerCore = isBottlerocket() ? 0 : kubelet.number("podsPerCore", 0);
        return row.devices()
                .with(Resources.CPU, cores * 1000)
                .with(Resources.MEMORY, (mebibytes - (long) Math.ceil((double) mebibytes * VM_OVERHEAD)) * MI)
                .with(Resources.EPHEMERAL_STORAGE, disk(row))
                .with(Resources.PODS, podsPerCore > 0 ? Math.min(pods, podsPerCore * cores) : pods);
    }

    Resources allocatable(AwsTable.Row row, Resources capacity) {
        long pods = isBottlerocket() ? capacity.pods() : row.pods();
        Resources reserved = Resources.NONE
                .with(Resources.CPU, reservedCpu(capacity.cpu() / 1000))
                .with(Resources.MEMORY, (255 + 11 * pods) * MI)
                .with(Resources.EPHEMERAL_STORAGE, GI);
        Resources given = kubelet.object("kubeReserved", Resources::of);
        for (String resource : kubelet.object("kubeReserved").keys()) {
            reserved = reserved.with(resource, given.get(resource));
        }
        long disk = capacity.ephemeralStorage();
        Resources thresholds = Resources.NONE
                .with(Resources.MEMORY, threshold("memory.available", "100Mi", capacity.memory()))
                .with(Resources.EPHEMERAL_STORAGE, threshold("nodefs.available", "10%", disk));
        return capacity.minus(reserved.plus(thresholds).plus(kubelet.object("systemReserved", Resources::of)))
                .max(Resources.NONE);
    }

    /** 6% of the first core, 1% of the second, 0.5% of the next two, and 0.25% of the rest. */
    private static long reservedCpu(long cores) {
        return cores == 1 ? 60 : 70 + 5 * (Math.min(cores, 4) - 2) + Math.max(0, cores - 4) * 5 / 2;
    }

    private long threshold(String signal, String otherwise, long whole) {
        String level = kubelet.object("evictionHard").string(signal, otherwise);
        if (!level.endsWith("%")) {
            return Quantity.parse(level).whole();
        }
        double percent =
                (double) Quantity.parse(level.substring(0, level.length() - 1)).millis() / 1000;
        return percent == 100 ? 0 : (long) Math.ceil((double) whole * percent / 100);
    }

    private long disk(AwsTable.Row row) {
        if (spec.string("instanceStorePolicy", "").equals("RAID0") && row.number("local-nvme") > 0) {
            return row.number("local-nvme") * 1_000_000_000;
        }
        String device = isBottlerocket() ? "/dev/xvdb" : "/dev/xvda";
        Object size = null;
        for (Fields mapping : spec.objects("blockDeviceMappings")) {
            Object own = mapping.object("ebs").get("volumeSize");
            if (own != null && mapping.bool("rootVolume", false)) {
                return Quantity.parse(own).whole();
            }
            if (family.equals("custom") || device.equals(mapping.get("deviceName"))) {
                size = own;
            }
        }
        return size == null ? 20 * GI : Quantity.parse(size).whole();
    }

    private boolean isBottlerocket() {
        return family.startsWith("bottlerocket");
    }
}
