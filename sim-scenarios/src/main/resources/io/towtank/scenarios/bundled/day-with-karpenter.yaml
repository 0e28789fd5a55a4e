apiVersion: towtank/v1
kind: Scenario
metadata:
  name: day-with-karpenter
spec:
  description: |
    A working day under Karpenter, with any on-demand size of c6i, m6i and r6i.
    Compare it with day-with-autoscaler, which has the same workloads.
  duration: 24h
  steps:
    - {at: 8h, scale: {target: deployment/web, replicas: 30}}
    - {at: 18h, scale: {target: deployment/web, replicas: 4}}
    - {at: end, expect: {pods: {ready: true}, count: 6}}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: default
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      requirements:
        - {key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}
        - {key: karpenter.k8s.aws/instance-family, operator: In, values: [c6i, m6i, r6i]}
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
