package io.towtank.plugins.controllers;

import java.util.List;
import java.util.regex.Pattern;

/** The flags and controllers that kube-controller-manager 1.34 knows, modelled or not. */
final class UpstreamNames {
    private static final String FLAGS = """
        allocate-node-cidrs allow-metric-labels allow-metric-labels-manifest
        attach-detach-reconcile-sync-period authentication-kubeconfig authentication-skip-lookup
        authentication-token-webhook-cache-ttl authentication-tolerate-lookup-failure
        authorization-always-allow-paths authorization-kubeconfig authorization-webhook-cache-authorized-ttl
        authorization-webhook-cache-unauthorized-ttl bind-address cert-dir cidr-allocator-type client-ca-file
        cloud-config cloud-provider cluster-cidr cluster-name cluster-signing-cert-file
        cluster-signing-duration cluster-signing-key-file cluster-signing-kube-apiserver-client-cert-file
        cluster-signing-kube-apiserver-client-key-file cluster-signing-kubelet-client-cert-file
        cluster-signing-kubelet-client-key-file cluster-signing-kubelet-serving-cert-file
        cluster-signing-kubelet-serving-key-file cluster-signing-legacy-unknown-cert-file
        cluster-signing-legacy-unknown-key-file concurrent-cron-job-syncs concurrent-daemonset-syncs
        concurrent-deployment-syncs concurrent-endpoint-syncs concurrent-ephemeralvolume-syncs
        concurrent-gc-syncs concurrent-horizontal-pod-autoscaler-syncs concurrent-job-syncs
        concurrent-namespace-syncs concurrent-rc-syncs concurrent-replicaset-syncs
        concurrent-resource-quota-syncs concurrent-service-endpoint-syncs concurrent-service-syncs
        concurrent-serviceaccount-token-syncs concurrent-statefulset-syncs concurrent-ttl-after-finished-syncs
        concurrent-validating-admission-policy-status-syncs configure-cloud-routes contention-profiling
        controller-start-interval controllers disable-attach-detach-reconcile-sync
        disable-force-detach-on-timeout disable-http2-serving disabled-metrics emulated-version
        enable-dynamic-provisioning enable-garbage-collector enable-hostpath-provisioner
        enable-leader-migration endpoint-updates-batch-period endpointslice-updates-batch-period
        external-cloud-volume-plugin feature-gates flex-volume-plugin-dir
        horizontal-pod-autoscaler-cpu-initialization-period horizontal-pod-autoscaler-downscale-stabilization
        horizontal-pod-autoscaler-initial-readiness-delay horizontal-pod-autoscaler-sync-period
        horizontal-pod-autoscaler-tolerance http2-max-streams-per-connection kube-api-burst
        kube-api-content-type kube-api-qps kubeconfig large-cluster-size-threshold leader-elect
        leader-elect-lease-duration leader-elect-renew-deadline leader-elect-resource-lock
        leader-elect-resource-name leader-elect-resource-namespace leader-elect-retry-period
        leader-migration-config legacy-service-account-token-clean-up-period log-flush-frequency
        log-json-info-buffer-size log-json-split-stream log-text-info-buffer-size log-text-split-stream
        logging-format master max-endpoints-per-slice min-resync-period
        mirroring-concurrent-service-endpoint-syncs mirroring-endpointslice-updates-batch-period
        mirroring-max-endpoints-per-subset namespace-sync-period node-cidr-mask-size node-cidr-mask-size-ipv4
        node-cidr-mask-size-ipv6 node-eviction-rate node-monitor-grace-period node-monitor-period
        node-startup-grace-period permit-address-sharing permit-port-sharing profiling
        pv-recycler-increment-timeout-nfs pv-recycler-minimum-timeout-hostpath pv-recycler-minimum-timeout-nfs
        pv-recycler-pod-template-filepath-hostpath pv-recycler-pod-template-filepath-nfs
        pv-recycler-timeout-increment-hostpath pvclaimbinder-sync-period requestheader-allowed-names
        requestheader-client-ca-file requestheader-extra-headers-prefix requestheader-group-headers
        requestheader-uid-headers requestheader-username-headers resource-quota-sync-period root-ca-file
        route-reconciliation-period secondary-node-eviction-rate secure-port service-account-private-key-file
        service-cluster-ip-range show-hidden-metrics-for-version terminated-pod-gc-threshold tls-cert-file
        tls-cipher-suites tls-min-version tls-private-key-file tls-sni-cert-key unhealthy-zone-threshold
        use-service-account-credentials v vmodule\
        """;

    private static final String CONTROLLERS = """
        bootstrap-signer-controller certificatesigningrequest-approving-controller
        certificatesigningrequest-cleaner-controller certificatesigningrequest-signing-controller
        cloud-node-lifecycle-controller clusterrole-aggregation-controller cronjob-controller
        daemonset-controller deployment-controller device-taint-eviction-controller disruption-controller
        endpoints-controller endpointslice-controller endpointslice-mirroring-controller
        ephemeral-volume-controller garbage-collector-controller horizontal-pod-autoscaler-controller
        job-controller kube-apiserver-serving-clustertrustbundle-publisher-controller
        legacy-serviceaccount-token-cleaner-controller namespace-controller node-ipam-controller
        node-lifecycle-controller node-route-controller persistentvolume-attach-detach-controller
        persistentvolume-binder-controller persistentvolume-expander-controller
        persistentvolume-protection-controller persistentvolumeclaim-protection-controller
        pod-garbage-collector-controller podcertificaterequest-cleaner-controller replicaset-controller
        replicationcontroller-controller resourceclaim-controller resourcequota-controller
        root-ca-certificate-publisher-controller selinux-warning-controller service-cidr-controller
        service-lb-controller serviceaccount-controller serviceaccount-token-controller statefulset-controller
        storage-version-migrator-controller storageversion-garbage-collector-controller
        taint-eviction-controller token-cleaner-controller ttl-after-finished-controller ttl-controller
        validatingadmissionpolicy-status-controller volumeattributesclass-protection-controller\
        """;

    /** The older names that the flag still takes, each with the start of today's name. */
    private static final String ALIASES = """
        attachdetach=persistentvolume-attach-detach bootstrapsigner=bootstrap-signer
        cloud-node-lifecycle=cloud-node-lifecycle clusterrole-aggregation=clusterrole-aggregation cronjob=cronjob
        csrapproving=certificatesigningrequest-approving csrcleaner=certificatesigningrequest-cleaner
        csrsigning=certificatesigningrequest-signing daemonset=daemonset deployment=deployment
        disruption=disruption endpoint=endpoints endpointslice=endpointslice
        endpointslicemirroring=endpointslice-mirroring ephemeral-volume=ephemeral-volume
        garbagecollector=garbage-collector horizontalpodautoscaling=horizontal-pod-autoscaler job=job
        namespace=namespace nodeipam=node-ipam nodelifecycle=node-lifecycle
        persistentvolume-binder=persistentvolume-binder persistentvolume-expander=persistentvolume-expander
        podgc=pod-garbage-collector pv-protection=persistentvolume-protection
        pvc-protection=persistentvolumeclaim-protection replicaset=replicaset
        replicationcontroller=replicationcontroller resource-claim-controller=resourceclaim
        resourcequota=resourcequota root-ca-cert-publisher=root-ca-certificate-publisher route=node-route
        service=service-lb serviceaccount=serviceaccount statefulset=statefulset
        storage-version-gc=storageversion-garbage-collector tokencleaner=token-cleaner ttl=ttl
        ttl-after-finished=ttl-after-finished\
        """;

    /** The flags that could change where or whether pods run. */
    static final Pattern DECISIVE_FLAGS = Pattern.compile(
            "feature-gates|emulated-version|node-startup-grace-period|node-cidr-mask-size.*|enable-dynamic-provisioning");

    private UpstreamNames() {}

    static List<String> flags() {
        return words(FLAGS);
    }

    static List<String> controllers() {
        return words(CONTROLLERS);
    }

    /** Today's name of a controller that may be given by an older one. */
    static String canonical(String controller) {
        for (String alias : words(ALIASES)) {
            if (alias.startsWith(controller + "=")) {
                return alias.substring(controller.length() + 1) + "-controller";
            }
        }
        return controller;
    }

    private static List<String> words(String text) {
        return List.of(text.replace('\n', ' ').split(" ", -1));
    }
}
