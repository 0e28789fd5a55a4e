package io.towtank.core.model;

import org.jspecify.annotations.Nullable;

public sealed interface ContainerState {
    record Waiting(String reason, String message) implements ContainerState {
        @Override
        public Fields toFields() {
            Fields.Builder detail =
                    Fields.builder().putUnlessZero("reason", reason).putUnlessZero("message", message);
            return Fields.of("waiting", detail.build());
        }
    }

    record Running(long startedAt) implements ContainerState {
        public Running {
            startedAt = Times.truncate(startedAt);
        }

        @Override
        public Fields toFields() {
            return Fields.of(
                    "running", Fields.builder().putTime("startedAt", startedAt).build());
        }
    }

    record Terminated(int exitCode, String reason, String message, long startedAt, long finishedAt)
            implements ContainerState {
        public Terminated {
            startedAt = Times.truncate(startedAt);
            finishedAt = Times.truncate(finishedAt);
        }

        @Override
        public Fields toFields() {
            return Fields.of(
                    "terminated",
                    Fields.builder()
                            .put("exitCode", exitCode)
                            .putUnlessZero("reason", reason)
                            .putUnlessZero("message", message)
                            .putTime("startedAt", startedAt)
                            .putTime("finishedAt", finishedAt)
                            .build());
        }
    }

    Fields toFields();

    /** Reads a container status's {@code state}; an empty one gives {@code null}. */
    static @Nullable ContainerState of(Fields state) {
        if (state.has("running")) {
            return new Running(state.object("running").time("startedAt"));
        }
        if (state.has("terminated")) {
            Fields end = state.object("terminated");
            return new Terminated(
                    end.integer("exitCode", 0),
                    end.string("reason", ""),
                    end.string("message", ""),
                    end.time("startedAt"),
                    end.time("finishedAt"));
        }
        Fields wait = state.object("waiting");
        return state.has("waiting") ? new Waiting(wait.string("reason", ""), wait.string("message", "")) : null;
    }
}
