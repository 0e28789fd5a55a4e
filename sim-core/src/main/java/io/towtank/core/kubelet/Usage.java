package io.towtank.core.kubelet;

import org.jspecify.annotations.Nullable;

/** What something really uses, whatever it requests. */
public final class Usage {
    static final Usage NONE = new Usage(0, 0);

    private final long cpu;
    private final long memory;

    private Usage(long cpu, long memory) {
        this.cpu = cpu;
        this.memory = memory;
    }

    /** That many millicores and bytes. */
    public static Usage of(long cpu, long memory) {
        return new Usage(cpu, memory);
    }

    /** In millicores. */
    public long cpu() {
        return cpu;
    }

    /** In bytes. */
    public long memory() {
        return memory;
    }

    Usage plus(Usage other) {
        return new Usage(cpu + other.cpu, memory + other.memory);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Usage that && cpu == that.cpu && memory == that.memory;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(cpu) * 31 + Long.hashCode(memory);
    }

    @Override
    public String toString() {
        return cpu + "m of CPU and " + memory + " bytes";
    }
}
