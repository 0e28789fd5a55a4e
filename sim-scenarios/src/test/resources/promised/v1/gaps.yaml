apiVersion: towtank/v1
kind: Scenario
spec:
  assume: [keda, prometheus/k8s]
  nodeGroups: [{name: pool}]
  steps: [{at: end, expect: {pods: {}, count: 0}}]
---
{apiVersion: monitoring.coreos.com/v1, kind: Prometheus, metadata: {name: k8s}, spec: {replicas: 1}}
