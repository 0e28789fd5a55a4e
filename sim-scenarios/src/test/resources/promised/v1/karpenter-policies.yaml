apiVersion: towtank/v1
kind: Scenario
spec:
  components: [karpenter, scheduler]
  karpenter:
    flags: {preference-policy: Respect, min-values-policy: Strict}
  steps:
    - {at: end, expect: {nodes: {}, count: 0}}
