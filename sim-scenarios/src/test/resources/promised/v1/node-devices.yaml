apiVersion: towtank/v1
kind: Scenario
spec:
  nodeGroups:
    - name: gpu
      devices:
        - {driver: gpu.example.com, count: 2, attributes: {model: large, firmware: {version: 1.2.3}}, capacity: {memory: 80Gi}}
  autoscaler: {flags: {enable-dynamic-resource-allocation: true}}
  steps:
    - {at: 1m, expect: {nodes: {ready: true}, count: 1}}
