# Reported as https://github.com/kubernetes/autoscaler/issues/4958
apiVersion: towtank/v1
kind: Scenario
metadata:
  name: spot-never-falls-back
spec:
  description: |
    Spot nodes never come, and the on-demand group gets its turn only after 40 minutes (autoscaler#4958).
    Each spot group's back-off ends while the next is waited for, until the back-offs have doubled often enough.
    With max-node-group-backoff-duration at 5m they cannot double, and the pods wait for good.
  duration: 90m
  autoscaler:
    flags: {expander: priority, max-node-provision-time: 5m}
  nodeGroups:
    - {name: system, taints: [{key: CriticalAddonsOnly, effect: NoSchedule}]}
    - {name: spot-a, size: 0, maxSize: 10, price: 0.06}
    - {name: spot-b, size: 0, maxSize: 10, price: 0.06}
    - {name: spot-c, size: 0, maxSize: 10, price: 0.06}
    - {name: on-demand, size: 0, maxSize: 10, price: 0.19}
  steps:
    - {at: 0s, stockout: {nodeGroup: spot-a, silent: true}}
    - {at: 0s, stockout: {nodeGroup: spot-b, silent: true}}
    - {at: 0s, stockout: {nodeGroup: spot-c, silent: true}}
    - {at: 25m, expect: {events: {reason: ScaleUpTimedOut}, count: 4}}
    - {at: 25m, expect: {pods: {selector: app=web, phase: Pending}, count: 4}}
    - {at: end, expect: {nodes: {selector: towtank/node-group=on-demand, ready: true}, count: 2}}
    - {at: end, expect: {pods: {selector: app=web, ready: true}, count: 4}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: cluster-autoscaler-priority-expander, namespace: kube-system}
data:
  priorities: |
    50: [spot-.*]
    10: [on-demand]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 4
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - {name: web, image: "web:1", resources: {requests: {cpu: "2", memory: 2Gi}}}
