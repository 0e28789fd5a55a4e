# Reported as https://github.com/kubernetes/autoscaler/issues/2087
apiVersion: towtank/v1
kind: Scenario
metadata:
  name: daemonset-crowded-out
spec:
  description: |
    Waiting pods fill new nodes before a DaemonSet's pods get there, which stay Pending (autoscaler#2087).
    The autoscaler left room for them, but nothing holds that room, and a DaemonSet's pod causes no scale-up.
    It is a race, which the DaemonSet wins on every node with a few seeds in a hundred.
    A priority class on the DaemonSet cures it.
  duration: 30m
  autoscaler: {}
  nodeGroups:
    - {name: pool, size: 0, maxSize: 10, allocatable: {cpu: "4", memory: 16Gi}, provisioning: 60s..120s}
  steps:
    - {at: 1m, expect: {events: {reason: TriggeredScaleUp, message: "pool 0->4"}, count: 12}}
    - {at: end, expect: {pods: {selector: app=worker, ready: true}, count: 12}}
    # Twelve workers can fill three of the four nodes.
    - {at: end, expect: {pods: {selector: app=logs, reason: Unschedulable}, count: {max: 3}}}
    - {at: end, expect: {events: {reason: TriggeredScaleUp}, count: 12}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: logs
spec:
  selector:
    matchLabels: {app: logs}
  template:
    metadata:
      labels: {app: logs}
    spec:
      containers:
        - {name: logs, image: "logs:1", resources: {requests: {cpu: 500m, memory: 256Mi}}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  replicas: 12
  selector:
    matchLabels: {app: worker}
  template:
    metadata:
      labels: {app: worker}
    spec:
      containers:
        - {name: worker, image: "worker:1", resources: {requests: {cpu: "1", memory: 1Gi}}}
