package io.towtank.core.kubelet;

/** What something really uses, whatever it requests: millicores of CPU and bytes of memory. */
public record Usage(long cpu, long memory) {
    public static final Usage NONE = new Usage(0, 0);

    public static Usage of(long cpu, long memory) {
        return new Usage(cpu, memory);
    }

    public Usage plus(Usage other) {
        return new Usage(cpu + other.cpu, memory + other.memory);
    }
}
