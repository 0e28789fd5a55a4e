apiVersion: towtank/v1
kind: Scenario
spec:
  nodeGroups: [{name: pool, size: 2}]
  steps:
    - {when: {downtime: deployment/web, namespace: default, max: 0s}, scale: {target: deployment/web, replicas: 3}}
    - {at: end, expect: {downtime: all, namespace: default, max: 1s}}
  invariants:
    - no-downtime
    - {downtime: deployment/web, namespace: default, max: 30s, from: 15s}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:1"}]}
