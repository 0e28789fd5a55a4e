# Reported in https://github.com/kubernetes/kubernetes/issues/72320
apiVersion: towtank/v1
kind: Scenario
metadata:
  name: budget-blocks-drain
spec:
  description: >-
    Every replica crash-loops, so a budget of minAvailable 1 is not met and lets none of them go: the drain never ends,
    though the pods serve nobody (kubernetes#72320). unhealthyPodEvictionPolicy AlwaysAllow on the budget cures it.
  duration: 10m
  nodeGroups:
    - {name: node, size: 3, allocatable: {cpu: "2", memory: 4Gi, pods: "110"}}
  steps:
    - {at: 2m, expect: {pods: {selector: app=api, node: node-1}, count: 1}}
    - {at: 2m, drain: node-1}
    - {at: 10m, expect: {object: poddisruptionbudget/api, path: status.currentHealthy, equals: 0}}
    - {at: 10m, expect: {object: node/node-1, path: spec.unschedulable, equals: true}}
    - {at: 10m, expect: {pods: {selector: app=api, node: node-1}, count: 1}}
  invariants:
    - {from: 10s, object: poddisruptionbudget/api, path: status.disruptionsAllowed, equals: 0}
    - {pods: {selector: app=api, terminating: true}, count: 0}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
spec:
  replicas: 3
  selector:
    matchLabels: {app: api}
  template:
    metadata:
      labels: {app: api}
      annotations: {towtank/run-for: 2s, towtank/exit-code: "1", towtank/ready-after: never}
    spec:
      containers:
        - name: api
          image: api:broken
          resources:
            requests: {cpu: 1200m, memory: 1Gi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: api
spec:
  minAvailable: 1
  selector:
    matchLabels: {app: api}
