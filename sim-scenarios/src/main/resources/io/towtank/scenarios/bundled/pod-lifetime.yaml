apiVersion: towtank/v1
kind: Scenario
metadata:
  name: pod-lifetime
spec:
  description: >-
    PodLifeTime evicts pods that are older than 10 s, and their Deployment replaces them. With a pass every 5 s,
    each pod lives for 15 s.
  duration: 55s
  nodeGroups:
    - {name: node, size: 2, allocatable: {cpu: "2", memory: 4Gi, pods: "110"}}
  descheduler:
    interval: 5s
  steps:
    - {at: 14s, expect: {events: {reason: PodLifeTime}, count: 0}}
    - {at: 16s, expect: {events: {reason: PodLifeTime}, count: 3}}
    - {at: 55s, expect: {events: {reason: PodLifeTime}, count: 9}}
    - {at: 55s, expect: {pods: {selector: app=web, ready: true}, count: 3}}
  invariants:
    - {evictionLoops: {}, count: 0}
---
apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
profiles:
  - name: main
    pluginConfig:
      - name: PodLifeTime
        args: {maxPodLifeTimeSeconds: 10}
    plugins:
      deschedule:
        enabled: [PodLifeTime]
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
        - {name: web, image: nginx, resources: {requests: {cpu: 100m, memory: 128Mi}}}
