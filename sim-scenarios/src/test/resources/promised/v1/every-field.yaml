apiVersion: towtank/v1
kind: Scenario
metadata:
  name: every-field
  labels: {frozen: "true"}
  annotations: {note: What cannot stand beside these fields is in other-choices.yaml.}
spec:
  description: Uses every field, step, check and annotation of the first release.
  seed: 7
  hunt: false
  startTime: 2025-03-01T12:00:00Z
  duration: 20m
  include: [parts/shop/, parts/policy.yaml]
  components: [scheduler, kubelet, controllers, autoscaler, descheduler]
  featureGates: {PodTopologySpreadFallbackMode: true}
  timing:
    preset: realistic
    apiCall: 2ms..8ms
    watch: 1ms
    schedulingCycle: 100us..500µs
    podStatus: 20ms
    mirrorPod: 20ms..60ms
    podStartup: 1s..3s
    podShutdown: 0.5s
    initContainer: 1s
    containerPoll: 0
    nodeReady: 200ms .. 2s
    volumeProvisioning: 2s..5s
  controllers:
    conditionTaints:
      - {condition: KernelDeadlock, status: "True", taint: {key: example.com/deadlock, value: kernel, effect: NoExecute}}
      - {condition: DiskHealthy, status: false, taint: {key: example.com/disk, effect: PreferNoSchedule}}
    flags:
      controllers: ["*", -endpointslice-controller]
      kube-api-qps: 20
      kube-api-burst: "30"
      concurrent-deployment-syncs: 5
      concurrent-replicaset-syncs: 5
      concurrent-rc-syncs: 5
      concurrent-statefulset-syncs: 5
      concurrent-daemonset-syncs: 2
      concurrent-job-syncs: 5
      concurrent-cron-job-syncs: 5
      concurrent-ttl-after-finished-syncs: 5
      node-monitor-period: 5s
      node-monitor-grace-period: 50s
      node-eviction-rate: 0.1
      secondary-node-eviction-rate: 0.01
      unhealthy-zone-threshold: 0.55
      large-cluster-size-threshold: 50
      terminated-pod-gc-threshold: 12500
      enable-garbage-collector: "true"
      max-endpoints-per-slice: 100
      horizontal-pod-autoscaler-sync-period: 15s
      horizontal-pod-autoscaler-tolerance: 0.1
      horizontal-pod-autoscaler-downscale-stabilization: 5m
      horizontal-pod-autoscaler-cpu-initialization-period: 5m
      horizontal-pod-autoscaler-initial-readiness-delay: 30s
  autoscaler:
    spreadFallback: follow
    flags:
      scan-interval: 10s
      estimator: binpacking
      expendable-pods-priority-cutoff: -10
      startup-taint: [example.com/starting]
      ignore-taint: example.com/warming
      status-taint: example.com/status
      namespace: kube-system
      status-config-map-name: cluster-autoscaler-status
      write-status-configmap: true
      record-duplicated-events: false
      expander: least-waste
      new-pod-scale-up-delay: 0s
      max-nodes-total: 0
      max-nodes-per-scaleup: 1000
      cores-total: "0:320000"
      memory-total: "0:6400000"
      enforce-node-group-min-size: false
      force-ds: false
      balance-similar-node-groups: false
      balancing-ignore-label: [towtank/node-group, role]
      memory-difference-ratio: 0.015
      max-allocatable-difference-ratio: 0.05
      max-free-difference-ratio: 0.05
      max-node-provision-time: 15m
      initial-node-group-backoff-duration: 1m
      max-node-group-backoff-duration: 1d
      node-group-backoff-reset-timeout: 3h0m0s
      ok-total-unready-count: 3
      max-total-unready-percentage: 45
      force-delete-unregistered-nodes: false
      scale-down-enabled: true
      scale-down-unready-enabled: true
      scale-down-utilization-threshold: 0.5
      scale-down-gpu-utilization-threshold: 0.5
      ignore-daemonsets-utilization: false
      ignore-mirror-pods-utilization: false
      skip-nodes-with-system-pods: true
      blocking-system-pod-distruption-timeout: 1h
      skip-nodes-with-local-storage: true
      skip-nodes-with-custom-controller-pods: true
      min-replica-count: 0
      scale-down-unneeded-time: 10m
      scale-down-unready-time: 20m
      scale-down-delay-after-add: 10m
      scale-down-delay-after-delete: 0s
      scale-down-delay-after-failure: 3m
      scale-down-delay-type-local: false
      unremovable-node-recheck-timeout: 5m
      max-scale-down-parallelism: 10
      max-drain-parallelism: 1
      max-bulk-soft-taint-count: 10
      node-delete-delay-after-taint: 5s
      cordon-node-before-terminating: true
      max-graceful-termination-sec: 600
      max-pod-eviction-time: 2m
      daemonset-eviction-for-empty-nodes: false
      daemonset-eviction-for-occupied-nodes: true
  descheduler: {interval: 2m, dryRun: true, clientConnectionQps: 2.5, clientConnectionBurst: 10}

  nodeGroups:
    - name: main
      size: 3
      zones: [a, b, c]
      allocatable: {cpu: "4", memory: 16Gi, pods: 110}
      labels: {role: main}
      kubelet:
        evictionHard: {memory.available: 500Mi}
        towtank: {hangAt: 98%, mirrorPodFirst: true, requireConfigMapsAndSecrets: true}
      staticPods:
        - {apiVersion: v1, kind: Pod, metadata: {name: proxy, labels: {app: proxy}}, spec: {containers: [{name: app, image: "proxy:1"}]}}
      price: 0.19
    - {name: lab, size: 4, capacity: {cpu: 4, memory: 8Gi}, labels: {role: lab}, taints: [{key: lab, effect: NoSchedule}]}
    - {name: old, labels: {role: old}}
    - {name: burst, size: 0, minSize: 0, maxSize: 1, zones: [d], labels: {role: burst}, provisioning: 60s..90s}
  nodes:
    - csv: parts/nodes.csv
      decimalMark: ","
      name: ${Host}
      allocatable: {cpu: "${Cores}", memory: "${Memory MiB}Mi", pods: 30}
      labels: {role: rack, rack: "${Rack}"}

  behaviours:
    - {selector: app=web, namespace: shop, image: "web:1", container: app, readyAfter: 5s, stopAfter: 1s..2s}
    - {selector: app=web, cpu: 10m, memory: "0s=64Mi,1h=128Mi", totalCpu: "0s=0.1,10m=200m", totalMemory: 30Mi}
    - {selector: app=task, runFor: 10s..20s, exitCode: 3, imagePull: succeeds}

  arrivals:
    - name: drawn
      rate: 6/m
      from: 1m
      for: 10m
      count: 5
      runFor: 10s..20s
      namespace: batch
      labels: {app: drawn}
      requests: {cpu: 100m}
      priorityClassName: batch
      nodeSelector: {role: rack}
      spec:
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms: [{matchExpressions: [{key: rack, operator: Exists}]}]
        runtimeClassName: sandbox
        schedulerName: default-scheduler
        terminationGracePeriodSeconds: 5
        tolerations: [{key: lab, operator: Exists}]
        topologySpreadConstraints:
          - {maxSkew: 1, topologyKey: rack, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: drawn}}}
    - every: 10s..20s
      count: 4
      sizes:
        - weight: 3
          runFor: 30s
          namespace: batch
          labels: {app: sized}
          requests: {cpu: 250m, memory: 512Mi}
          priorityClassName: batch
          nodeSelector: {role: rack}
          spec: {terminationGracePeriodSeconds: 1}
        - {runFor: 5s, labels: {app: sized}, nodeSelector: {role: rack}}
    - csv: parts/pods.csv
      decimalMark: "."
      name: ${pod}
      at: ${start}s
      until: ${end}s
      runFor: ${length}s
      fromFirst: true
      namespace: ${team}
      labels: {app: traced}
      requests: {cpu: "${cpu}", memory: 1Gi}
      priorityClassName: ${class}
      nodeSelector: {rack: "${rack}"}
      spec: {terminationGracePeriodSeconds: 1}

  steps:
    # What the annotations, the behaviours and the files have brought about.
    - {at: 1m, expect: {pods: {namespace: shop, name: annotated, phase: Failed}, count: 1}}
    - {at: 1m, expect: {object: pod/annotated, namespace: shop, path: "status.containerStatuses[0].state.terminated.exitCode", equals: 42}}
    - {at: 1m, expect: {object: pod/task, namespace: shop, path: "status.containerStatuses[name=app].state.terminated.exitCode", equals: 3}}
    - {at: 1m, expect: {pods: {selector: app=unpulled, phase: Pending, ready: false}, count: 1}}
    - {at: 1m, expect: {pods: {name: too-large, reason: OutOfcpu}, count: 1}}
    - {at: 1m, expect: {pods: {selector: app=proxy, ready: true}, count: 3}}
    - {at: 1m, expect: {object: node/rack-1, path: status.allocatable.cpu, equals: 7500m}}
    - {at: 1m, expect: {object: node/main-2, path: "metadata.labels[topology.kubernetes.io/zone]", equals: b}}
    - {at: 1m, expect: {skew: {selector: app=web, topologyKey: topology.kubernetes.io/zone}, max: 0}}
    - {at: 2m, expect: {pods: {namespace: data, name: notebook, node: rack-2, phase: Running}, count: 1}}
    - {at: 2m, behaviours: {selector: app=unpulled, readyAfter: never}}
    - {at: 2m, behaviours: [{selector: app=cache, cpu: 50m}, {selector: app=cache, memory: 100Mi, runFor: never}]}

    # Objects.
    - {at: 2m, apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: one, namespace: shop, labels: {app: config}}}}
    - at: 2m
      apply:
        - {apiVersion: v1, kind: ConfigMap, metadata: {name: two, namespace: shop, labels: {app: config}}, data: {a: "1"}}
        - {apiVersion: v1, kind: ConfigMap, metadata: {name: three, namespace: shop}}
    - {at: 2m, patch: {target: configmap/two, namespace: shop, merge: {data: {a: null, b: "2"}}}}
    - {at: 2m, expect: {object: configmap/two, namespace: shop, path: data.a, equals: null}}
    - {at: 2m, patch: {target: deployment, namespace: shop, selector: app=cache, pick: 1, strategic: {spec: {minReadySeconds: 1}}}}
    - {at: 2m, expect: {object: deployment/cache, namespace: shop, path: spec.minReadySeconds, equals: 1}}
    - {at: 2m..3m, scale: {target: deployment, namespace: shop, selector: app=web, pick: 1, replicas: 6}}
    - when: {from: 2m, pods: {selector: app=web, ready: true}, count: 6}
      restart: {target: deployment, namespace: shop, selector: app=cache, pick: 1}
    - {at: 3m, delete: {target: configmap, namespace: shop, selector: app=config, pick: 1, cascade: background}}
    - {at: 3m, delete: {target: configmap/three, namespace: shop, cascade: foreground}}
    - {at: 3m, delete: {target: deployment/retired, namespace: shop, cascade: orphan}}
    - {at: 3m, delete: {target: pod/stubborn, namespace: shop, gracePeriodSeconds: 60}}
    - {at: 3m30s, expect: {pods: {name: stubborn, terminating: true}, count: 1}}
    - {at: 3m, evict: {target: pod, namespace: shop, selector: app=spare, pick: 1, gracePeriodSeconds: 0}}
    - {at: 4m, expect: {pods: {selector: app=spare}, count: 1}}

    # Nodes.
    - {at: 5m, addStaticPod: {node: lab-1, pod: &agent {apiVersion: v1, kind: Pod, metadata: {name: agent, labels: {app: agent}}, spec: {containers: [{name: app, image: "agent:1"}]}}}}
    - {at: 5m, addStaticPod: {selector: kubernetes.io/hostname=lab-2, pick: 1, pod: *agent}}
    - {at: 6m, expect: {pods: {selector: app=agent, ready: true}, count: 2}}
    - {at: 6m, removeStaticPod: {node: {selector: kubernetes.io/hostname=lab-1, pick: 1}, name: agent}}
    - {at: 6m, removeStaticPod: {selector: kubernetes.io/hostname=lab-2, pick: 1, name: agent}}
    - {at: 7m, expect: {pods: {selector: app=agent}, count: 0}}
    - {at: 7m, failNode: lab-1}
    - {at: 7m, failNode: {selector: "kubernetes.io/hostname in (lab-2, lab-3)", pick: 1}}
    - {at: 9m, expect: {nodes: {selector: role=lab, ready: false}, count: 2}}
    - {at: 9m, recoverNode: {node: node/lab-1}}
    - {at: 9m, recoverNode: {selector: "kubernetes.io/hostname in (lab-2, lab-3)"}}
    - {at: 10m, expect: {nodes: {selector: role=lab, ready: true}, count: 4}}
    - {at: 10m, setCondition: {node: lab-1, type: KernelDeadlock, status: "True", reason: Hung, message: a task is blocked}}
    - {at: 10m, setCondition: {selector: kubernetes.io/hostname=lab-2, pick: 1, type: DiskHealthy, status: "False"}}
    - {at: 10m, setCondition: {node: lab-3, type: DiskHealthy, status: Unknown}}
    - {at: 11m, expect: {object: node/lab-1, path: "spec.taints[key=example.com/deadlock].effect", equals: NoExecute}}
    - {at: 11m, expect: {object: node/lab-2, path: "spec.taints[key=example.com/disk].effect", equals: PreferNoSchedule}}
    - {at: 12m, drain: lab-3}
    - {at: 12m, drain: {node: lab-2}}
    - {at: 12m, drain: {selector: kubernetes.io/hostname=lab-4, pick: 1, force: true, deleteEmptyDirData: true}}
    - {at: 14m, expect: {pods: {node: lab-4}, count: 0}}
    - {at: 14m, expect: {nodes: {name: lab-4, unschedulable: true}, count: 1}}

    # The autoscaler and the descheduler.
    - {at: 0, stockout: {nodeGroup: burst, for: 5m}}
    - {at: 0s, stockout: {zone: a, silent: true}}
    - {at: 1m, scale: {target: deployment/report, namespace: shop, replicas: 1}}
    - {at: 4m, expect: {pods: {selector: app=report, node: "", reason: Unschedulable}, count: 1}}
    - {at: 1m, patch: {target: node/old-1, merge: {spec: {taints: [{key: retired, effect: NoSchedule}]}}}}
    - {at: 15m, stopComponent: descheduler}
    - {at: 16m, startComponent: descheduler}

    - {at: end, expect: {pods: {selector: app=report, node: burst-1, ready: true}, count: 1}}
    - {at: end, expect: {wouldEvict: {strategy: RemovePodsViolatingNodeTaints, namespace: shop, node: old-1}, count: {min: 1}}}
    - {at: end, expect: {pods: {selector: "app in (drawn, sized)", phase: Succeeded}, count: {min: 4, max: 9}}}
    - {at: end, expect: {pods: {selector: app=traced}, count: 1}}
    - {at: end, expect: {object: deployment/cache, namespace: shop, path: "metadata.annotations[deployment.kubernetes.io/revision]", equals: "2"}}
    - {at: end, expect: min-ready=deployment/shop/web:6}

  invariants:
    - {from: 1m, pods: {selector: app=web, phase: Unknown}, count: 0}
    - {from: 1m, nodes: {selector: role=main, ready: true}, count: 3}
    - {from: 1m, events: {reason: Scheduled, kind: Pod, namespace: ci, name: build, message: rack-1}, count: 1}
    - {from: 1m, skew: {selector: app=web, namespace: shop, topologyKey: topology.kubernetes.io/zone}, min: 0, max: 3}
    - {from: 1m, object: deployment/web, namespace: shop, path: spec.paused, equals: false}
    - {from: 1m, readyPods: deployment/web, namespace: shop, min: 3}
    - {from: 1m, pending: {selector: app=task, namespace: shop, name: task}, max: 1m}
    - {from: 1m, rejections: {selector: app=too-large, namespace: shop, name: too-large, node: lab-4, reason: OutOfcpu}, count: 1}
    - {from: 1m, oscillations: {selector: app=web, namespace: shop, name: web, within: 5m}, count: {max: 0}}
    - {from: 1m, evictionLoops: {strategy: RemoveDuplicates, schedulerPlugin: NodeResourcesFit, namespace: shop, name: web}, count: 0}
    - {from: 1m, wouldEvict: {name: stubborn}, count: 0}
    - no-eviction-loops
    - no-oscillations
---
apiVersion: v1
kind: Pod
metadata:
  name: annotated
  namespace: shop
  labels: {app: annotated}
  annotations:
    towtank/run-for: 10s..20s
    towtank/run-for.setup: 2s
    towtank/exit-code: "42"
    towtank/ready-after: 1s
    towtank/cpu: 50m
    towtank/memory: 0s=32Mi,2h=64Mi
spec:
  nodeName: main-1
  restartPolicy: Never
  initContainers: [{name: setup, image: "setup:1"}]
  containers: [{name: app, image: "app:1"}]
---
apiVersion: v1
kind: Pod
metadata:
  name: unpulled
  namespace: shop
  labels: {app: unpulled}
  annotations:
    towtank/image-pull: fails
spec:
  nodeName: main-2
  containers: [{name: app, image: "app:1"}]
---
apiVersion: v1
kind: Pod
metadata:
  name: stubborn
  namespace: shop
  labels: {app: stubborn}
  annotations:
    towtank/stop-after: never
spec:
  nodeName: main-3
  containers: [{name: app, image: "app:1"}]
---
apiVersion: v1
kind: Pod
metadata:
  name: task
  namespace: shop
  labels: {app: task}
spec:
  nodeName: main-1
  restartPolicy: Never
  containers: [{name: app, image: "app:1"}]
---
apiVersion: v1
kind: Pod
metadata:
  name: too-large
  namespace: shop
  labels: {app: too-large}
spec:
  nodeName: lab-4
  containers: [{name: app, image: "app:1", resources: {requests: {cpu: "64"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: spare-1
  namespace: shop
  labels: {app: spare}
spec:
  nodeName: lab-4
  volumes: [{name: scratch, emptyDir: {}}]
  containers: [{name: app, image: "app:1"}]
---
apiVersion: v1
kind: Pod
metadata:
  name: spare-2
  namespace: shop
  labels: {app: spare}
spec:
  nodeName: lab-4
  volumes: [{name: scratch, emptyDir: {}}]
  containers: [{name: app, image: "app:1"}]
