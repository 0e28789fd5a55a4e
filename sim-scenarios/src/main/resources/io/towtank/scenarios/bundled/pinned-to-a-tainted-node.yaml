# Reported as https://github.com/kubernetes/kubernetes/issues/75913
apiVersion: towtank/v1
kind: Scenario
metadata:
  name: pinned-to-a-tainted-node
spec:
  description: |
    A Deployment names a node that has a NoExecute taint: pods are made and lost without end (kubernetes#75913).
    With nodeName no scheduler looks at the taint. Each pod is refused by the kubelet or deleted by the taint
    manager, and the ReplicaSet has no back-off: only its client's rate limit holds it. A toleration ends it.
  duration: 1m
  nodeGroups:
    - name: node
      capacity: {cpu: "4", memory: 8Gi}
      taints: [{key: dedicated, value: batch, effect: NoExecute}]
  steps:
    - {at: 30s, expect: {events: {reason: SuccessfulCreate}, count: {min: 150, max: 630}}}
    - {at: 1m, expect: {events: {reason: SuccessfulCreate}, count: {min: 400, max: 1230}}}
    - {at: 1m, expect: {events: {reason: TaintManagerEviction}, count: {min: 400}}}
  invariants:
    - {pods: {selector: app=web, ready: true}, count: 0}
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
