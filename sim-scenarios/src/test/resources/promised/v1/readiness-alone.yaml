apiVersion: towtank/v1
kind: Scenario
spec:
  nodeGroups: [{name: pool}]
  behaviours: [{readyAfter: never, failingProbes: readiness}]
  steps:
    - {at: 2m, expect: {pods: {phase: Running, ready: false}, count: 1}}
    - {at: 2m, expect: {events: {reason: Killing}, count: 0}}
---
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers:
    - name: web
      image: web:1
      livenessProbe: {tcpSocket: {port: 80}}
      readinessProbe: {tcpSocket: {port: 80}}
