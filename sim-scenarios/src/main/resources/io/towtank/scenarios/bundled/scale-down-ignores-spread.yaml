# Reported as https://github.com/kubernetes/kubernetes/issues/115911
apiVersion: towtank/v1
kind: Scenario
metadata:
  name: scale-down-ignores-spread
spec:
  description: |
    Scaling from ten replicas to three can leave 2/1/0 in three zones, despite a hard spread of 1 (kubernetes#115911).
    Only the scheduler reads the constraint. The ReplicaSet ranks its victims once, by the pods on their node,
    and knows nothing of zones. The two pods that have a node to themselves stay, and chance picks the third.
    About half of all seeds end at 2/1/0, and no pod moves afterwards.
  seed: 1
  duration: 1m
  nodeGroups:
    - {name: node, size: 6, zones: [a, b, c], capacity: {cpu: "4", memory: 8Gi}}
  steps:
    - {at: 30s, expect: {skew: {selector: app=web, topologyKey: topology.kubernetes.io/zone}, max: 1}}
    - {at: 30s, scale: {target: deployment/web, replicas: 3}}
    - {at: 1m, expect: {pods: {selector: app=web, ready: true}, count: 3}}
    - {at: 1m, expect: {skew: {selector: app=web, topologyKey: topology.kubernetes.io/zone}, max: 2}}
    - {at: 1m, expect: {events: {reason: Scheduled}, count: 10}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 10
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: DoNotSchedule
          labelSelector: {matchLabels: {app: web}}
      containers: [{name: web, image: nginx, resources: {requests: {cpu: 100m, memory: 128Mi}}}]
