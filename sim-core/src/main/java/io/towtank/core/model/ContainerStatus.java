package io.towtank.core.model;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the kubelet reports of one container.
 *
 * @param lastState how its previous run ended, if it had one
 * @param other the fields that the simulator does not read
 */
public record ContainerStatus(
        String name,
        String image,
        ContainerState state,
        @Nullable ContainerState lastState,
        boolean ready,
        int restartCount,
        Fields other) {

    /** The original state is kept in {@code other}, with its unmodelled fields, until the state changes. */
    public ContainerStatus {
        if (other.has("state") && !state.equals(stateOf(other))) {
            other = other.without("state");
        }
        if (other.has("lastState") && !Objects.equals(lastState, ContainerState.of(other.object("lastState")))) {
            other = other.without("lastState");
        }
    }

    static ContainerStatus of(Fields status) {
        ContainerStatus read = read(status, Fields.EMPTY);
        Fields written = read.toFields();
        Fields.Builder other = Fields.builder();
        status.forEach((key, value) -> other.put(
                key, value.equals(written.get(key)) || (written.has(key) && !status.has(key)) ? null : value));
        return read(status, other.build());
    }

    private static ContainerStatus read(Fields status, Fields other) {
        return new ContainerStatus(
                status.string("name", ""),
                status.string("image", ""),
                stateOf(status),
                ContainerState.of(status.object("lastState")),
                status.bool("ready", false),
                status.integer("restartCount", 0),
                other);
    }

    private static ContainerState stateOf(Fields status) {
        ContainerState state = ContainerState.of(status.object("state"));
        return state == null ? new ContainerState.Waiting("", "") : state;
    }

    Fields toFields() {
        return Fields.builder()
                .put("name", name)
                .put("image", image)
                .put("state", state.toFields())
                .put("lastState", lastState == null ? Fields.EMPTY : lastState.toFields())
                .put("ready", ready)
                .put("started", state instanceof ContainerState.Running)
                .put("restartCount", restartCount)
                .putAll(other)
                .build();
    }
}
