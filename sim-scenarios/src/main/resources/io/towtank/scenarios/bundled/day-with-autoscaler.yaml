apiVersion: towtank/v1
kind: Scenario
metadata:
  name: day-with-autoscaler
spec:
  description: |
    A working day under the cluster autoscaler, with one group of m6i.2xlarge.
    Compare it with day-with-karpenter, which has the same workloads.
  duration: 24h
  autoscaler: {}
  nodeGroups:
    - {name: pool, size: 0, maxSize: 20, allocatable: {cpu: 7910m, memory: 28Gi, pods: "58"}, price: 0.384}
  steps:
    - {at: 8h, scale: {target: deployment/web, replicas: 30}}
    - {at: 18h, scale: {target: deployment/web, replicas: 4}}
    - {at: end, expect: {pods: {ready: true}, count: 6}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 4
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - {name: web, image: "web:1", resources: {requests: {cpu: "1", memory: 1Gi}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: web
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: web}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cache
spec:
  replicas: 2
  selector:
    matchLabels: {app: cache}
  template:
    metadata:
      labels: {app: cache}
    spec:
      containers:
        - {name: cache, image: "cache:1", resources: {requests: {cpu: "500m", memory: 6Gi}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: cache
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: cache}
