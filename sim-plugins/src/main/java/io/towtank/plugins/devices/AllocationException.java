package io.towtank.plugins.devices;

/** An error that ends the search for an allocation, with upstream's text. */
public final class AllocationException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean timeout;

    AllocationException(String message, boolean timeout) {
        super(message, null, false, false);
        this.timeout = timeout;
    }

    AllocationException(String message) {
        this(message, false);
    }

    /** Whether the search was given up. That rules out one node, while any other error fails the attempt. */
    public boolean isTimeout() {
        return timeout;
    }

    public String text() {
        return String.valueOf(getMessage());
    }
}
