apiVersion: towtank/v1
kind: Scenario
spec:
  nodeGroups: [{name: pool, size: 2}]
  behaviours:
    - {unhealthyAfter: 1h, unhealthyFor: 1m, failingProbes: all, pullTime: 1s}
  steps:
    - {at: 2m, expect: {pods: {selector: app=web, ready: true}, count: 0}}
    - {at: 4m, expect: {pods: {selector: app=web, ready: true}, count: 1}}
    - {at: 4m, rebootNode: {node: pool-1, for: 10s}}
    - {at: 5m, rebootNode: {selector: kubernetes.io/hostname=pool-2, pick: 1}}
    - {at: 7m, shutdownNode: pool-2}
    - {at: 9m, expect: {nodes: {ready: true}, count: 1}}
---
apiVersion: v1
kind: Pod
metadata:
  name: web
  labels: {app: web}
  annotations:
    towtank/pull-time: 5s..10s
    towtank/unhealthy-after: 1m
    towtank/unhealthy-for: 2m
    towtank/failing-probes: readiness
spec:
  containers:
    - name: web
      image: web:1
      livenessProbe: {tcpSocket: {port: 80}}
      readinessProbe: {tcpSocket: {port: 80}}
