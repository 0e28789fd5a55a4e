package io.towtank.core.kubelet;

import io.towtank.core.api.ApiServer;
import io.towtank.core.api.Deletion;
import io.towtank.core.api.Reply;
import io.towtank.core.engine.Urgency;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Carries one pod's statuses to its object in the API, which for a static pod is the mirror pod, if there is one. */
final class StatusWriter {
    private static final int INTERNAL_ERROR = 500;
    private static final long RETRY_PERIOD = 10 * Times.SECOND;

    private final Kubelet kubelet;
    private @Nullable Pod target;
    private int onTheWay;
    private long lastWritten;
    private @Nullable Fields addresses;

    StatusWriter(Kubelet kubelet, @Nullable Pod target) {
        this.kubelet = kubelet;
        this.target = target;
    }

    /** Sets the pod that receives the statuses. With {@code null}, they are dropped. */
    void setTarget(@Nullable Pod object) {
        target = object;
    }

    void adopt(Pod object) {
        target = object;
        lastWritten = object.meta().version();
    }

    /** Returns whether another actor wrote that version after this writer's last status. */
    boolean see(Pod shown) {
        if (target == null || !target.uid().equals(shown.uid())) {
            return false;
        }
        target = shown;
        return onTheWay == 0 && shown.meta().version() > lastWritten;
    }

    Fields addresses(Pod pod, boolean hasSandbox) {
        Fields host = kubelet.hostAddresses();
        if (!hasSandbox) {
            return host;
        }
        if (addresses == null) {
            addresses = addresses(pod, host, kubelet.shared().nextPodAddress());
        }
        return addresses;
    }

    /** The fields of a status that name the host, and the pod by that number unless it shares the network of its host. */
    static Fields addresses(Pod pod, Fields host, int address) {
        String ip = pod.specFields().bool("hostNetwork", false) && host.has("hostIP")
                ? host.string("hostIP", "")
                : KubeletEnvironment.address(address);
        return host.with("podIP", ip).with("podIPs", List.of(Fields.of("ip", ip)));
    }

    void write(UnaryOperator<Pod> report, boolean thenRemove) {
        Pod object = target;
        if (object != null) {
            onTheWay++;
            kubelet.statusApi()
                    .call(server -> {
                        onTheWay--;
                        Pod written = write(server, object, report, thenRemove);
                        lastWritten = written.meta().version();
                        return written;
                    })
                    .then(reply -> retryRemoval(kubelet, object, reply));
        }
    }

    static Pod write(ApiServer server, Pod object, UnaryOperator<Pod> change, boolean thenRemove) {
        Pod written = server.patch(object, change);
        return thenRemove ? server.delete(object.key(), atOnce(object)) : written;
    }

    /** A webhook that is down can refuse the removal of a pod that has ended. */
    static void retryRemoval(Kubelet kubelet, Pod pod, Reply<Pod> reply) {
        if (!reply.isOk() && reply.refusal().code() == INTERNAL_ERROR) {
            kubelet.context()
                    .at(
                            kubelet.context().now() + RETRY_PERIOD,
                            Urgency.RETRY,
                            () -> kubelet.statusApi()
                                    .delete(pod.key(), atOnce(pod))
                                    .then(next -> retryRemoval(kubelet, pod, next)));
        }
    }

    static Deletion atOnce(Pod pod) {
        return Deletion.DEFAULT.withGraceSeconds(0).withUid(pod.uid());
    }
}
