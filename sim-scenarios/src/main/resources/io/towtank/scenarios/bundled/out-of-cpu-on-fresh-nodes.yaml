# Reported as https://github.com/kubernetes/kubernetes/issues/115325
apiVersion: towtank/v1
kind: Scenario
metadata:
  name: out-of-cpu-on-fresh-nodes
spec:
  description: |
    New nodes are overfilled before their static pod shows, and reject pods as OutOfcpu (kubernetes#115325).
    The autoscaler counts the static pod and asks for enough nodes, but the scheduler knows it only by its mirror pod.
    Today's kubelet makes that pod as soon as its node registers, so the race takes a mirror pod as slow as this one.
    A few seeds in a hundred spread the pods in time, and none is rejected.
  duration: 10m
  timing:
    mirrorPod: 20s..30s
  autoscaler: {}
  nodeGroups:
    - name: pool
      size: 0
      maxSize: 10
      allocatable: {cpu: "4", memory: 16Gi}
      provisioning: 60s..90s
      staticPods:
        - apiVersion: v1
          kind: Pod
          metadata: {name: proxy, namespace: kube-system}
          spec:
            containers: [{name: proxy, image: "proxy:1", resources: {requests: {cpu: 100m}}}]
  steps:
    - {at: 1m, expect: {events: {reason: TriggeredScaleUp, message: "pool 0->4"}, count: 12}}
    # The first worker is bound while the scheduler knows of no static pod.
    - when: {events: {reason: Scheduled}, count: {min: 1}}
      expect: {pods: {namespace: kube-system}, count: 0}
    - {at: end, expect: {pods: {selector: app=worker, ready: true}, count: 12}}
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
