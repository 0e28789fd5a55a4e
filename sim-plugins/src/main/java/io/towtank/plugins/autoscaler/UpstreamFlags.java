package io.towtank.plugins.autoscaler;

import java.util.List;
import java.util.regex.Pattern;

/** Lists the flags of cluster-autoscaler 1.34 that are not modelled. */
final class UpstreamFlags {
    private static final String NAMES = """
        add-dir-header add_dir_header address alsologtostderr async-node-groups aws-use-static-instance-list
        bulk-mig-instances-listing-enabled bypassed-scheduler-names capacity-buffer-controller-enabled
        capacity-buffer-pod-injection-enabled check-capacity-batch-processing check-capacity-processor-instance
        check-capacity-provisioning-request-batch-timebox check-capacity-provisioning-request-max-batch-size
        cloud-config cluster-name cluster-snapshot-parallelism clusterapi-cloud-config-authoritative
        debugging-snapshot-enabled drain-priority-config dynamic-node-delete-delay-after-taint-enabled
        emit-per-nodegroup-metrics enable-proactive-scaleup
        enable-provisioning-requests feature-gates force-delete-failed-nodes
        gce-concurrent-refreshes gce-mig-instances-min-refresh-wait-time gpu-total grpc-expander-cert
        grpc-expander-url kube-api-content-type kube-client-burst kube-client-qps kubeconfig kubernetes leader-elect
        leader-elect-lease-duration leader-elect-renew-deadline leader-elect-resource-lock
        leader-elect-resource-name leader-elect-resource-namespace leader-elect-retry-period log-backtrace-at
        log-dir log-file log-file-max-size log-flush-frequency log-json-info-buffer-size log-json-split-stream
        log-text-info-buffer-size log-text-split-stream logging-format logtostderr max-binpacking-time
        max-bulk-soft-taint-time max-failing-time max-inactivity max-nodegroup-binpacking-duration
        node-deletion-batcher-interval node-deletion-candidate-ttl node-deletion-delay-timeout
        node-group-auto-discovery node-info-cache-expire-time nodes one-output parallel-scale-up
        pod-injection-limit profiling provisioning-request-initial-backoff-time
        provisioning-request-max-backoff-cache-size provisioning-request-max-backoff-time regional
        scale-down-candidates-pool-min-count scale-down-candidates-pool-ratio scale-down-non-empty-candidates-count
        scale-down-simulation-timeout scale-up-from-zero skip-headers skip-log-headers stderrthreshold user-agent v
        vmodule\
        """;

    /** The flags that could change where or whether pods run. */
    static final Pattern AFFECTING_PLACEMENT = Pattern.compile(
            "bypassed-scheduler-names|capacity-buffer-.*|drain-priority-config|enable-.*|feature-gates|gpu-total|nodes"
                    + "|scale-down-(candidates-pool-.*|non-empty-candidates-count)|scale-up-from-zero");

    private UpstreamFlags() {}

    static List<String> names() {
        return List.of(NAMES.replace('\n', ' ').split(" ", -1));
    }
}
