apiVersion: towtank/v1
kind: Scenario
metadata:
  name: rebalance-after-recovery
spec:
  description: >-
    A node that returns from a failure stays empty, until the descheduler moves pods back.
    Its pods filled the other two. A CronJob runs LowNodeUtilization at half past the hour.
  nodeGroups:
    - {name: node, size: 3, allocatable: {cpu: "4", memory: 8Gi, pods: "110"}}
  descheduler:
    schedule: "30 * * * *"
  steps:
    - {at: 1m, expect: {pods: {node: node-3, ready: true}, count: 4}}
    - {at: 1m, failNode: node-3}
    - {at: 10m, recoverNode: node-3}
    - {at: 29m, expect: {nodes: {ready: true}, count: 3}}
    - {at: 29m, expect: {pods: {node: node-3}, count: 0}}
    - {at: 31m, expect: {events: {reason: LowNodeUtilization}, count: 2}}
    - {at: 31m, expect: {pods: {node: node-3, ready: true}, count: 2}}
    - {at: 31m, expect: {pods: {selector: app=web, ready: true}, count: 12}}
  invariants:
    - {evictionLoops: {}, count: 0}
---
apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
profiles:
  - name: main
    pluginConfig:
      - name: LowNodeUtilization
        args: {thresholds: {memory: 20}, targetThresholds: {memory: 70}}
    plugins:
      balance:
        enabled: [LowNodeUtilization]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 12
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - {name: web, image: nginx, resources: {requests: {cpu: 250m, memory: 1Gi}}}
