package io.towtank.core.kubelet;

import io.towtank.core.model.Container;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Resources;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides where a container's {@code disk} goes, which its spec only hints at. */
final class EmptyDirs {
    /** What is kept there is shared memory, which is part of a container's {@code memory}. */
    private static final String SHARED_MEMORY = "/dev/shm";

    private EmptyDirs() {}

    /** The first emptyDir on the disk, with a {@code sizeLimit}, that the container mounts for writing. */
    static @Nullable Fields limitedOnDisk(Container container, List<Fields> volumes) {
        return writable(container, volumes)
                .filter(volume -> !isInMemory(volume) && sizeLimit(volume).signum() > 0)
                .findFirst()
                .orElse(null);
    }

    /**
     * A container that asks for no ephemeral storage, and has only emptyDirs of the medium Memory, writes to the first.
     * The kernel charges those files to its memory, and refuses writes beyond the {@code sizeLimit}. Any other
     * container writes to the one that is {@link #limitedOnDisk}, if it has one.
     *
     * @param memoryIsDeclared if not, the files are taken to be part of the usage that is assumed
     */
    static ContainerPlan withFiles(
            ContainerPlan plan, Container container, List<Fields> volumes, boolean memoryIsDeclared) {
        List<Fields> own = writable(container, volumes).toList();
        if (own.isEmpty()
                || !own.stream().allMatch(EmptyDirs::isInMemory)
                || container.requests().ephemeralStorage() > 0) {
            return limitedOnDisk(container, volumes) == null
                    ? plan
                    : plan.using(Resources.EPHEMERAL_STORAGE, plan.disk(), plan.disk());
        }
        long size = sizeLimit(own.get(0)).whole();
        UsageCurve files = size > 0 ? plan.disk().min(UsageCurve.constant(size)) : plan.disk();
        return plan.using(
                        Resources.MEMORY,
                        memoryIsDeclared
                                ? plan.memory().plus(files)
                                : plan.memory().max(files))
                .using(Resources.EPHEMERAL_STORAGE, UsageCurve.ZERO, files);
    }

    /** Such files do not outlast a reboot. */
    static boolean hasFilesInMemory(ContainerPlan plan) {
        return plan.emptyDirFiles().peak() > plan.disk().peak();
    }

    static Quantity sizeLimit(Fields volume) {
        Object size = volume.object("emptyDir").get("sizeLimit");
        return size == null ? Quantity.ZERO : Quantity.parse(size);
    }

    private static boolean isInMemory(Fields volume) {
        return volume.object("emptyDir").string("medium", "").equals("Memory");
    }

    /** The emptyDirs for files, in the order of their mounts. */
    private static Stream<Fields> writable(Container container, List<Fields> volumes) {
        return container.fields().objects("volumeMounts").stream()
                .filter(mount -> !mount.bool("readOnly", false)
                        && !mount.string("mountPath", "").equals(SHARED_MEMORY))
                .flatMap(mount -> volumes.stream()
                        .filter(volume -> volume.string("name", "").equals(mount.string("name", ""))))
                .filter(volume -> volume.has("emptyDir")
                        && !volume.object("emptyDir").string("medium", "").startsWith("HugePages"));
    }
}
