apiVersion: towtank/v1
kind: Scenario
metadata:
  name: two-spreads-loop
spec:
  description: >-
    The descheduler evicts pods that share a node, and a zone spread sends them back, pass after pass (descheduler#1219).
    Nine replicas, in zones of five, two and two nodes, must spread over zones and would like to spread over nodes.
    The descheduler enforces both.
  duration: 11m
  nodeGroups:
    - {name: a, size: 5, zones: [a], allocatable: {cpu: "4", memory: 16Gi, pods: "110"}}
    - {name: b, size: 2, zones: [b], allocatable: {cpu: "4", memory: 16Gi, pods: "110"}}
    - {name: c, size: 2, zones: [c], allocatable: {cpu: "4", memory: 16Gi, pods: "110"}}
  descheduler:
    interval: 2m
  steps:
    - {at: 1m, expect: {skew: {selector: app=web, topologyKey: kubernetes.io/hostname}, min: 2}}
    - {at: 11m, expect: {events: {reason: RemovePodsViolatingTopologySpreadConstraint}, count: 10}}
    - {at: 11m, expect: {skew: {selector: app=web, topologyKey: kubernetes.io/hostname}, min: 2}}
    - {at: 11m, expect: {skew: {selector: app=web, topologyKey: topology.kubernetes.io/zone}, max: 0}}
    - {at: 11m, expect: {evictionLoops: {name: web, schedulerPlugin: PodTopologySpread}, count: 1}}
---
apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
profiles:
  - name: main
    pluginConfig:
      - name: RemovePodsViolatingTopologySpreadConstraint
        args: {constraints: [DoNotSchedule, ScheduleAnyway]}
    plugins:
      balance:
        enabled: [RemovePodsViolatingTopologySpreadConstraint]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 9
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - {name: web, image: nginx, resources: {requests: {cpu: 500m, memory: 1Gi}}}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: DoNotSchedule
          labelSelector: {matchLabels: {app: web}}
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app: web}}
