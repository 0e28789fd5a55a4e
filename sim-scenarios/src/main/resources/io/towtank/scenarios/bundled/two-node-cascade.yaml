# Retold, with other names and sizes, from a post-mortem of an AKS cluster.
apiVersion: towtank/v1
kind: Scenario
metadata:
  name: two-node-cascade
spec:
  description: |
    One of two nodes fails, and from then on a node hangs about once a day (an AKS post-mortem).
    The survivor is filled to its requests, and the autoscaler's new node gets the few pods that are left.
    The pods outgrow their requests, so the full node runs out of memory, and its pods fill the other in turn.
  duration: 7d
  autoscaler: {}
  nodeGroups:
    - name: pool
      minSize: 2
      maxSize: 5
      allocatable: {cpu: "8", memory: 24Gi}
      kubelet: {towtank: {hangAt: 98%}}
      price: 0.38
  steps:
    - {at: 36h, failNode: pool-1} # The only failure that is a step.
    - {at: 37h, expect: {pods: {node: pool-2, ready: true}, count: 16}} # Over 85% of its memory.
    - {at: 37h, expect: {pods: {node: pool-3, ready: true}, count: 4}} # Under 30%.
    - {at: 37h, expect: {nodes: {}, count: 2}}
    - {at: end, expect: {events: {kind: Node, reason: NodeNotReady}, count: {min: 4}}}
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
