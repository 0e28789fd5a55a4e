apiVersion: towtank/v1
kind: Scenario
metadata:
  name: scratch-files-fill-the-disk
spec:
  description: |
    A pod of high priority fills the node's disk, and the kubelet evicts its innocent neighbours first.
    None of them requests storage, so all are above their request, and priority decides. DiskPressure then keeps
    the replacements off the node for five minutes. An ephemeral-storage limit makes the writer alone go.
  duration: 3h
  nodeGroups:
    - name: node
      capacity: {cpu: "4", memory: 16Gi, ephemeral-storage: 100Gi}
  behaviours:
    - {selector: app=web, disk: 10Mi}
    - {selector: app=importer, disk: "0s=0,2h=100Gi"}
  steps:
    - {at: 1h40m, expect: {events: {reason: Evicted}, count: 0}}
    - {at: 1h44m, expect: {events: {reason: Evicted, message: low on resource}, count: 3}} # 85% is full at 1h42m.
    - {at: 1h44m, expect: {pods: {ready: true}, count: 0}}
    - {at: 1h50m, expect: {pods: {ready: true}, count: 3}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: important}
value: 1000
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: importer}
spec:
  selector:
    matchLabels: {app: importer}
  template:
    metadata:
      labels: {app: importer}
    spec:
      priorityClassName: important
      containers: [{name: importer, image: "importer:1"}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers: [{name: web, image: "web:1"}]
