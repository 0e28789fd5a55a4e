# Reported as https://github.com/kubernetes-sigs/karpenter/issues/1653
apiVersion: towtank/v1
kind: Scenario
metadata:
  name: spot-node-stays-idle
spec:
  description: |
    After a burst, one large spot node stays for a single small pod (karpenter#1653).
    Even with SpotToSpotConsolidation on, Karpenter replaces one spot node only if 15 cheaper types would do.
    This pool allows six. With more families, the node is replaced.
  duration: 2h
  karpenter:
    flags: {feature-gates: SpotToSpotConsolidation=true}
  steps:
    - {at: 30m, scale: {target: deployment/web, replicas: 1}}
    - {at: end, expect: {nodes: {selector: node.kubernetes.io/instance-type=c6i.8xlarge}, count: 1}}
    - {at: end, expect: {pods: {selector: app=web, ready: true}, count: 1}}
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
        - {key: karpenter.sh/capacity-type, operator: In, values: [spot]}
        - {key: karpenter.k8s.aws/instance-family, operator: In, values: [c6i, m6i]}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 15
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - {name: web, image: "web:1", resources: {requests: {cpu: "2", memory: 1Gi}}}
