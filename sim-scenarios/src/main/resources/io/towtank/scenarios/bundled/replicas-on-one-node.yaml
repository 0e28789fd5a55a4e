apiVersion: towtank/v1
kind: Scenario
metadata:
  name: replicas-on-one-node
spec:
  description: >-
    One node's failure takes a service down, as both its replicas are there.
    Two services start while one of two nodes is cordoned. RemoveDuplicates looks after one namespace only, and that
    service stays up.
  duration: 7m
  nodeGroups:
    - {name: node, size: 1, allocatable: {cpu: "4", memory: 8Gi, pods: "110"}}
  descheduler:
    interval: 2m
  steps:
    - {at: 1m, expect: {pods: {node: node-1, ready: true}, count: 4}}
    - {at: 1m, patch: {target: node/spare, merge: {spec: {unschedulable: false}}}}
    - {at: 3m, expect: {pods: {namespace: balanced, node: spare, ready: true}, count: 1}}
    - {at: 5m, failNode: node-1}
    - {at: 7m, expect: {pods: {namespace: unbalanced, ready: true}, count: 0}}
  invariants:
    - {from: 1m, pods: {namespace: balanced, ready: true}, count: {min: 1}}
    - {evictionLoops: {}, count: 0}
---
apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
profiles:
  - name: main
    pluginConfig:
      - name: RemoveDuplicates
        args: {namespaces: {include: [balanced]}}
    plugins:
      balance:
        enabled: [RemoveDuplicates]
---
apiVersion: v1
kind: Node
metadata:
  name: spare
  labels: {kubernetes.io/hostname: spare}
spec:
  unschedulable: true
status:
  allocatable: {cpu: "4", memory: 8Gi, pods: "110"}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: balanced
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - {name: web, image: nginx, resources: {requests: {cpu: 250m, memory: 512Mi}}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: unbalanced
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - {name: web, image: nginx, resources: {requests: {cpu: 250m, memory: 512Mi}}}
