# Reported as https://github.com/kubernetes-sigs/karpenter/issues/1789
apiVersion: towtank/v1
kind: Scenario
metadata:
  name: expired-node-never-drains
spec:
  description: |
    A do-not-disrupt pod keeps an expired node draining for days (karpenter#1789).
    The node takes no other pod, and is paid for all the while. A terminationGracePeriod in the NodePool ends the wait.
  duration: 3d
  instanceTypes:
    - {name: medium, capacity: {cpu: "4", memory: 16Gi}, offerings: [{zone: a, price: 0.19}]}
  steps:
    - {at: end, expect: {events: {reason: FailedDraining}, count: {min: 1000}}}
    - {at: end, expect: {nodes: {ready: true}, count: 2}}
    - {at: end, expect: {pods: {ready: true}, count: 3}}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: default
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      expireAfter: 20h
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - {name: web, image: "web:1", resources: {requests: {cpu: "1", memory: 1Gi}}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  replicas: 1
  selector:
    matchLabels: {app: worker}
  template:
    metadata:
      labels: {app: worker}
      annotations: {karpenter.sh/do-not-disrupt: "true"}
    spec:
      containers:
        - {name: worker, image: "worker:1", resources: {requests: {cpu: "1", memory: 1Gi}}}
