# Three nodes in three zones, which run three replicas of web and one of cart.
apiVersion: towtank/v1
kind: Scenario
spec:
  nodeGroups:
    - {name: pool, size: 3, zones: [a, b, c], allocatable: {cpu: "4", memory: 16Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: "web:1", resources: {requests: {cpu: 500m, memory: 1Gi}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: cart}
spec:
  replicas: 1
  selector: {matchLabels: {app: cart}}
  template:
    metadata: {labels: {app: cart}}
    spec:
      containers: [{name: cart, image: "cart:1", resources: {requests: {cpu: 500m, memory: 1Gi}}}]
