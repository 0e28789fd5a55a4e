apiVersion: towtank/v1
kind: Scenario
spec:
  nodeGroups: [{name: pool, size: 2, repairAfter: 5m}, {name: spot, size: 1}]
  interruptions: [{meanLifetime: 1h, selector: towtank/node-group=spot, notice: 30s}]
  autoscaler: {flags: {cloud-provider: aws}}
  steps:
    - {at: 1m, replaceNodes: {nodeGroup: pool, maxSurge: 1, maxUnavailable: 1}}
    - {at: 10m, failNode: pool-3}
    - {at: 11m, interruptNode: {selector: towtank/node-group=pool, pick: 1}}
    - {at: 20m, expect: {nodes: {selector: towtank/node-group=pool, ready: true}, count: 2}}
