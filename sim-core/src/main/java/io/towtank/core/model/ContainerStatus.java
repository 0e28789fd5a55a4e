package io.towtank.core.model;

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

    static ContainerStatus of(Fields status) {
        ContainerState state = ContainerState.of(status.object("state"));
        Fields other = status;
        for (String key : new String[] {"name", "image", "state", "lastState", "ready", "restartCount", "started"}) {
            other = other.without(key);
        }
        return new ContainerStatus(
                status.string("name", ""),
                status.string("image", ""),
                state == null ? new ContainerState.Waiting("", "") : state,
                ContainerState.of(status.object("lastState")),
                status.bool("ready", false),
                status.integer("restartCount", 0),
                other);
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
