# Reported as https://github.com/kubernetes/kubernetes/issues/98215
apiVersion: towtank/v1
kind: Scenario
metadata:
  name: rollout-leaves-skew
spec:
  description: |
    A rollout can leave five replicas at 3/2/0 on three nodes, despite a hard spread of 1 (kubernetes#98215).
    The scheduler counts the old pods too, and they then go.
    No pod moves afterwards. The order in which pods get Ready decides, and about one seed in twenty ends at 3/2/0.
    With matchLabelKeys: [pod-template-hash] on the constraint it never happens.
  seed: 13
  duration: 2m
  nodeGroups:
    - {name: node, size: 3, capacity: {cpu: "4", memory: 8Gi}}
  steps:
    - {at: 30s, expect: {skew: {selector: app=web, topologyKey: kubernetes.io/hostname}, max: 1}}
    - {at: 30s, restart: {target: deployment/web}}
    - {at: 2m, expect: {pods: {selector: app=web, ready: true}, count: 5}}
    - {at: 2m, expect: {skew: {selector: app=web, topologyKey: kubernetes.io/hostname}, max: 3}}
    - {at: 2m, expect: {events: {reason: Scheduled}, count: 10}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 5
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: DoNotSchedule
          labelSelector: {matchLabels: {app: web}}
      containers: [{name: web, image: nginx, resources: {requests: {cpu: 100m, memory: 128Mi}}}]
