# After the descheduler's user guide: https://github.com/kubernetes-sigs/descheduler/blob/master/docs/user-guide.md
apiVersion: towtank/v1
kind: Scenario
metadata:
  name: problem-node-is-replaced
spec:
  description: |
    A node with a problem is tainted, emptied, replaced and removed, by components that know nothing of each other.
    The descheduler evicts the pods that do not tolerate the taint. The autoscaler adds a node for them, and later
    finds the empty one unneeded. Its status-taint keeps it from expecting the same taint on a new node.
  duration: 30m
  controllers:
    conditionTaints:
      - {condition: KernelDeadlock, taint: {key: kernel-deadlock, effect: NoSchedule}}
  descheduler: {interval: 2m}
  autoscaler:
    flags: {status-taint: kernel-deadlock}
  nodeGroups:
    - {name: pool, minSize: 2, maxSize: 4, allocatable: {cpu: "4", memory: 16Gi}}
  steps:
    - {at: 5m, setCondition: {node: pool-1, type: KernelDeadlock, reason: DockerHung}}
    - {at: 7m, expect: {pods: {node: pool-1}, count: 0}}
    - {at: 7m, expect: {events: {reason: TriggeredScaleUp, message: "pool 2->3"}, count: 2}}
    - {at: 10m, expect: {pods: {selector: app=web, ready: true}, count: 6}}
    - {at: end, expect: {nodes: {name: pool-1}, count: 0}}
    - {at: end, expect: {nodes: {ready: true}, count: 2}}
---
apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
profiles:
  - name: default
    pluginConfig:
      - name: RemovePodsViolatingNodeTaints
    plugins:
      deschedule:
        enabled: [RemovePodsViolatingNodeTaints]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 6
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - {name: web, image: "web:1", resources: {requests: {cpu: "1", memory: 2Gi}}}
