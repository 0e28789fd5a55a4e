# The outputs beside this file are of it. It fails a check, so that they have every field.
apiVersion: towtank/v1
kind: Scenario
metadata:
  name: subject
spec:
  duration: 2m
  include: [../parts/policy.yaml]
  descheduler: {interval: 1m, dryRun: true}
  nodeGroups:
    - {name: pool, size: 2, allocatable: {cpu: "2", memory: 4Gi}, price: 0.25}
  steps:
    - {at: 20s, patch: {target: node/pool-1, merge: {spec: {taints: [{key: retired, effect: NoSchedule}]}}}}
    - at: 30s
      apply:
        apiVersion: v1
        kind: Pod
        metadata: {name: urgent}
        spec:
          priorityClassName: system-cluster-critical
          containers: [{name: app, image: "app:1", resources: {requests: {cpu: "2"}}}]
    - {at: 90s, expect: {pods: {name: urgent, ready: true}, count: 1}}
    - {at: 90s, expect: {pods: {selector: app=web, ready: true}, count: 2}}
    - {when: {nodes: {}, count: 0}, expect: {pods: {}, count: 0}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: app, image: "web:1", resources: {requests: {cpu: 1500m}}}]
