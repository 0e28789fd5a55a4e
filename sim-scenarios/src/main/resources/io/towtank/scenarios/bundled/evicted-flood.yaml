# Reported as https://github.com/kubernetes/kubernetes/issues/94245
apiVersion: towtank/v1
kind: Scenario
metadata:
  name: evicted-flood
spec:
  description: |
    One replica, pinned to a node under memory pressure, leaves hundreds of Evicted pods (kubernetes#94245).
    With nodeName no scheduler keeps it away. The kubelet refuses each replacement for as long as the pressure
    lasts, the ReplicaSet makes the next at once, and failed pods stay. A nodeSelector makes it wait instead.
  duration: 2m
  nodeGroups:
    - name: node
      capacity: {cpu: "4", memory: 4Gi}
      kubelet:
        evictionHard: {memory.available: 1Gi}
        evictionPressureTransitionPeriod: 30s # With the default of 5m there are thousands.
  behaviours:
    - {selector: app=web, memory: "0s=100Mi,40s=100Mi,50s=3500Mi"}
  steps:
    - {at: 40s, expect: {pods: {selector: app=web}, count: 1}}
    - {at: 2m, expect: {events: {reason: NodeHasInsufficientMemory}, count: 1}}
    - {at: 2m, expect: {pods: {selector: app=web, reason: Evicted}, count: {min: 200, max: 999}}}
    - {at: 2m, expect: {pods: {selector: app=web, ready: true}, count: 1}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      nodeName: node-1
      containers: [{name: web, image: nginx}]
