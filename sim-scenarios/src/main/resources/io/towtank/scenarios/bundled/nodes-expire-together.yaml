# Reported as https://github.com/aws/karpenter-provider-aws/issues/6980
apiVersion: towtank/v1
kind: Scenario
metadata:
  name: nodes-expire-together
spec:
  description: |
    Karpenter's nodes expire together, past a budget of 0, and take every replica with them (karpenter-provider-aws#6980).
    Budgets hold back only emptiness, drift and consolidation, and an expired node is drained before its replacement is up.
    A PodDisruptionBudget makes the drains wait for the new pods.
  duration: 13h
  instanceTypes:
    - {name: medium, capacity: {cpu: "4", memory: 16Gi}, offerings: [{zone: a, price: 0.19}]}
  steps:
    - {at: 11h, expect: {pods: {selector: app=web, ready: true}, count: 3}}
    - {at: 12h1m, expect: {pods: {selector: app=web, ready: true}, count: 0}}
    - {at: end, expect: {pods: {selector: app=web, ready: true}, count: 3}}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: default
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      expireAfter: 12h
  disruption:
    consolidateAfter: 0s
    budgets: [{nodes: "0"}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 3
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - {name: web, image: "web:1", resources: {requests: {cpu: "3", memory: 1Gi}}}
