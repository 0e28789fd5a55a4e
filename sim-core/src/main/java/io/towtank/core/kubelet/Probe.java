package io.towtank.core.kubelet;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Times;
import org.jspecify.annotations.Nullable;

/**
 * One probe of a container, as its spec gives it.
 *
 * @param graceSeconds the grace period of a kill by this probe, if it has its own
 * @param unknownPort the name of its port, if the container has no port of that name
 */
record Probe(
        Type type,
        long initialDelay,
        long period,
        long timeout,
        int successThreshold,
        int failureThreshold,
        @Nullable Long graceSeconds,
        @Nullable String unknownPort) {
    enum Type {
        STARTUP("startup", "Startup"),
        LIVENESS("liveness", "Liveness"),
        READINESS("readiness", "Readiness");

        final String word;
        final String title;

        Type(String word, String title) {
            this.word = word;
            this.title = title;
        }
    }

    static @Nullable Probe of(Fields container, Type type) {
        Fields probe = container.object(type.word + "Probe");
        if (probe.isEmpty()) {
            return null;
        }
        return new Probe(
                type,
                Times.seconds(positive(probe, "initialDelaySeconds", 0)),
                Times.seconds(positive(probe, "periodSeconds", 10)),
                Times.seconds(positive(probe, "timeoutSeconds", 1)),
                positive(probe, "successThreshold", 1),
                positive(probe, "failureThreshold", 3),
                probe.number("terminationGracePeriodSeconds"),
                unknownPort(container, probe));
    }

    private static int positive(Fields probe, String field, int otherwise) {
        int value = probe.integer(field, 0);
        return value > 0 ? value : otherwise;
    }

    private static @Nullable String unknownPort(Fields container, Fields probe) {
        return probe.object(probe.has("httpGet") ? "httpGet" : "tcpSocket").get("port") instanceof String port
                        && container.objects("ports").stream().noneMatch(each -> port.equals(each.get("name")))
                ? port
                : null;
    }
}
