apiVersion: towtank/v1
kind: Scenario
spec:
  duration: 2m
  timing: {metricResolution: 30s, containerStats: 5s}
  nodeGroups: [{name: pool, size: 1, allocatable: {cpu: 4, memory: 8Gi, ephemeral-storage: 50Gi}}]
  behaviours: [{selector: app=quiet, disk: 1Mi}]
  steps:
    - {at: 10s, behaviours: {selector: app=quiet, disk: "0s=1Mi,1m=2Mi"}}
    - {at: end, expect: {events: {reason: Evicted}, count: 1}}
---
apiVersion: v1
kind: Pod
metadata: {name: quiet, labels: {app: quiet}}
spec: {containers: [{name: c, image: "c:1", resources: {limits: {ephemeral-storage: 1Gi}}}]}
---
apiVersion: v1
kind: Pod
metadata: {name: chatty, annotations: {towtank/disk: "0s=0,1m=2Gi"}}
spec: {containers: [{name: c, image: "c:1", resources: {limits: {ephemeral-storage: 1Gi}}}]}
