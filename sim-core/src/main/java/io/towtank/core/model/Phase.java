package io.towtank.core.model;

public enum Phase {
    PENDING("Pending"),
    RUNNING("Running"),
    SUCCEEDED("Succeeded"),
    FAILED("Failed"),
    UNKNOWN("Unknown");

    private final String text;

    Phase(String text) {
        this.text = text;
    }

    public boolean isFinished() {
        return this == SUCCEEDED || this == FAILED;
    }

    @Override
    public String toString() {
        return text;
    }
}
