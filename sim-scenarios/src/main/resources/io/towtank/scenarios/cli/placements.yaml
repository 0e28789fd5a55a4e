# The ways of placing pods that the bundled scenarios do not use, for Rehearsal.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Node
    metadata:
      name: a
      labels: {kubernetes.io/hostname: a, topology.kubernetes.io/zone: a}
    spec:
      taints: [{key: spot, effect: PreferNoSchedule}]
    status: &size
      capacity: &amounts {cpu: "4", memory: 8Gi, pods: "110"}
      allocatable: *amounts
      images: [{names: ["app:1"], sizeBytes: 100000000}]
  - apiVersion: v1
    kind: Node
    metadata:
      name: b
      labels: {kubernetes.io/hostname: b, topology.kubernetes.io/zone: b}
    status: *size
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 1000}
  - apiVersion: v1
    kind: Pod
    metadata: {name: old, labels: {app: db}}
    spec:
      nodeName: a
      containers: [{name: main, image: "app:1", resources: {requests: {cpu: "2"}}}]
    status: {phase: Running}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 3
      selector: &web {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
            - name: main
              image: "app:1"
              ports: [{containerPort: 80, hostPort: 80}]
              resources: {requests: {cpu: "1"}, limits: {memory: 1Gi}}
          tolerations: [{key: spot, operator: Exists}]
          topologySpreadConstraints:
            - {maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule, labelSelector: *web}
            - {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway, labelSelector: *web}
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                  - &zones {matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [a, b]}]}
              preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: *zones}]
            podAffinity:
              preferredDuringSchedulingIgnoredDuringExecution:
                - weight: 1
                  podAffinityTerm: {topologyKey: topology.kubernetes.io/zone, labelSelector: {matchLabels: {app: db}}}
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: *web}]
---
apiVersion: towtank/v1
kind: Scenario
metadata: {name: placements}
spec:
  steps:
    - at: 1m
      apply:
        apiVersion: v1
        kind: Pod
        metadata: {name: urgent}
        spec:
          priorityClassName: high
          containers: [{name: main, image: "app:1", resources: {requests: {cpu: "4"}}}]
