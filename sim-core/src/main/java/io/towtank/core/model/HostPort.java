package io.towtank.core.model;

/** A port that a pod takes on its node. */
public record HostPort(String address, String protocol, int port) {
    private static final String EVERY_ADDRESS = "0.0.0.0";

    static HostPort of(Fields containerPort) {
        String address = containerPort.string("hostIP", "");
        String protocol = containerPort.string("protocol", "");
        return new HostPort(
                address.isEmpty() ? EVERY_ADDRESS : address,
                protocol.isEmpty() ? "TCP" : protocol,
                containerPort.integer("hostPort", 0));
    }

    /** Whether the two cannot be on one node: the same port and protocol, on addresses that overlap. */
    public boolean conflictsWith(HostPort other) {
        return port == other.port
                && protocol.equals(other.protocol)
                && (address.equals(other.address)
                        || address.equals(EVERY_ADDRESS)
                        || other.address.equals(EVERY_ADDRESS));
    }
}
