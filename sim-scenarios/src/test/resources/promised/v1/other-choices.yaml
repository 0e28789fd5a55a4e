apiVersion: towtank/v1
kind: Scenario
spec:
  description: Uses the fields and values of the first release that cannot stand beside those of every-field.yaml.
  hunt: true
  duration: 5m
  include: [parts/policy.yaml]
  featureGates: {PodTopologySpreadFallbackMode: true}
  timing: {preset: instant}
  autoscaler:
    spreadFallback: ignore
    flags: {balancing-label: role, expander: "priority,least-nodes,most-pods,random", v: 4}
  descheduler: {schedule: "*/2 * * * *"}
  nodeGroups:
    - {name: pool, size: 1, minSize: 2, maxSize: 2, price: 0.5}
  behaviours:
    - {selector: app=dated, image: "arrival:1", readyAfter: 0}
    - {selector: app=unpulled, imagePull: fails}
  arrivals:
    - {csv: parts/dated.csv, at: "${submitted}", labels: {app: dated}, requests: {cpu: "${cpu}m"}}
    - {every: 1s, count: 1, labels: {app: unpulled}}
  steps:
    - {at: 1m, stopComponent: scheduler}
    - {at: 2m, startComponent: scheduler}
    - {at: end, expect: {pods: {selector: app=dated, ready: true}, count: 2}}
    - {at: end, expect: {pods: {selector: app=unpulled, phase: Pending}, count: 1}}
  invariants:
    - no-rejections
    - max-pending=10m
    - min-ready=deployment/web:2
---
apiVersion: v1
kind: Node
metadata: {name: given, labels: {towtank/node-group: pool}}
status: {capacity: {cpu: "4", memory: 16Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: app, image: "web:1", resources: {requests: {cpu: "1", memory: 1Gi}}}]
