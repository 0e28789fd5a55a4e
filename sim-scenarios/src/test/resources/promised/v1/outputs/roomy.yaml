# A cluster that has room, and survives the loss of a small node but not of the large one.
apiVersion: towtank/v1
kind: Scenario
metadata:
  name: roomy
spec:
  controllers: {flags: {v: 4}} # It earns a warning.
  include: [workload.yaml]
  nodeGroups:
    - {name: small, size: 3, allocatable: {cpu: "2", memory: 4Gi}, labels: {size: small}}
    - {name: large, allocatable: {cpu: "8", memory: 4Gi}}
    - {name: spare, size: 2, allocatable: {cpu: 10m, memory: 1Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: db}
spec:
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers: [{name: app, image: "db:1", resources: {requests: {cpu: "4"}}}]
