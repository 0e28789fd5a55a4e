# Retold, with other names and sizes, from a post-mortem of an AKS cluster.
apiVersion: towtank/v1
kind: Scenario
metadata:
  name: three-nodes-end-the-cascade
spec:
  description: |
    With a third node, the failure that starts two-node-cascade is the only one (an AKS post-mortem).
    Two survivors share the lost pods, and neither comes near the end of its memory.
    The dead node still counts towards minSize, so the autoscaler leaves it where it is.
  duration: 7d
  autoscaler: {}
  nodeGroups:
    - name: pool
      minSize: 3
      maxSize: 5
      allocatable: {cpu: "8", memory: 24Gi}
      kubelet: {towtank: {hangAt: 98%}}
      price: 0.38
  steps:
    - {at: 36h, failNode: pool-1} # The only failure that is a step.
    - {at: 37h, expect: {pods: {node: pool-2, ready: true}, count: 10}}
    - {at: 37h, expect: {pods: {node: pool-3, ready: true}, count: 10}}
    - {at: end, expect: {events: {kind: Node, reason: NodeNotReady}, count: 1}}
  invariants:
    - {from: 37h, pods: {selector: app=app, ready: true}, count: 20}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: app
spec:
  replicas: 20
  selector:
    matchLabels: {app: app}
  template:
    metadata:
      labels: {app: app}
      annotations: {towtank/memory: "0s=1250Mi,30h=1560Mi"} # It outgrows its request.
    spec:
      containers:
        - {name: app, image: "app:1", resources: {requests: {cpu: 200m, memory: 1500Mi}}}
