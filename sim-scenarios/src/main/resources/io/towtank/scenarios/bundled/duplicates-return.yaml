apiVersion: towtank/v1
kind: Scenario
metadata:
  name: duplicates-return
spec:
  description: >-
    RemoveDuplicates evicts a pod, and the scheduler puts it back on the same node, pass after pass (descheduler#827).
    Two of three replicas share the node that scores best.
  duration: 11m
  nodeGroups:
    - {name: large, size: 1, zones: [a], allocatable: {cpu: "16", memory: 64Gi, pods: "110"}}
    - {name: small, size: 1, zones: [a], allocatable: {cpu: "4", memory: 16Gi, pods: "110"}}
    - {name: busy, size: 1, zones: [a], allocatable: {cpu: "4", memory: 16Gi, pods: "110"}}
  descheduler:
    interval: 2m
  steps:
    - {at: 1m, expect: {pods: {selector: app=web, node: large-1}, count: 2}}
    - {at: 11m, expect: {events: {reason: RemoveDuplicates}, count: 5}}
    - {at: 11m, expect: {pods: {selector: app=web, node: large-1}, count: 2}}
    - {at: 11m, expect: {evictionLoops: {strategy: RemoveDuplicates, schedulerPlugin: NodeResourcesFit}, count: 1}}
  invariants:
    - {pods: {selector: app=web, node: busy-1}, count: 0}
---
apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
profiles:
  - name: main
    pluginConfig:
      - name: RemoveDuplicates
    plugins:
      balance:
        enabled: [RemoveDuplicates]
---
apiVersion: v1
kind: Pod
metadata:
  name: database
spec:
  nodeName: busy-1
  containers:
    - {name: database, image: postgres, resources: {requests: {cpu: "3", memory: 12Gi}}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 3
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - {name: web, image: nginx, resources: {requests: {cpu: 500m, memory: 2Gi}}}
