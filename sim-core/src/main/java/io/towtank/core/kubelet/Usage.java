package io.towtank.core.kubelet;

/**
 * What something really uses, whatever it requests.
 *
 * @param cpu in millicores
 * @param memory in bytes
 */
public record Usage(long cpu, long memory) {
    public static final Usage NONE = new Usage(0, 0);

    public Usage plus(Usage other) {
        return new Usage(cpu + other.cpu, memory + other.memory);
    }
}
