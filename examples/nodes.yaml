apiVersion: towtank/v1
kind: Scenario
spec:
  nodeGroups:
    - {name: pool, size: 3, zones: [a, b, c], allocatable: {cpu: "4", memory: 16Gi}, price: 0.19}
