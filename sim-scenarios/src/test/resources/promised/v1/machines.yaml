apiVersion: towtank/v1
kind: Scenario
spec:
  nodeGroups: [{name: pool, size: 3, zones: [a, b, c]}]
  instanceTypes:
    - name: m-4
      capacity: {cpu: "4", memory: 16Gi}
      overhead: {cpu: 100m}
      allocatable: {memory: 15Gi}
      labels: {family: m}
      offerings: [{zone: a, capacityType: spot, price: 0.07}, {zone: a, capacityType: on-demand, price: 0.2}]
  steps:
    - {at: 1m, failZone: a}
    - {at: 3m, expect: {nodes: {ready: true}, count: 2}}
    - {at: 4m, recoverZone: a}
    - {at: 5m, interruptNode: {node: pool-2, notice: 30s}}
    - {at: 8m, expect: {nodes: {ready: true}, count: 3}}
