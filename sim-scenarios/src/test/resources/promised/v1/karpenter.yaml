apiVersion: towtank/v1
kind: Scenario
spec:
  karpenter:
    provisioning: 30s..40s
    flags:
      batch-idle-duration: 2s
      batch-max-duration: 20s
      preference-policy: Ignore
      min-values-policy: BestEffort
      ignore-dra-requests: true
      feature-gates: SpotToSpotConsolidation=true
  instanceTypes:
    - {name: small, capacity: {cpu: 2, memory: 4Gi}, offerings: [{zone: a, price: 0.1}]}
  steps:
    - {at: end, expect: {pods: {ready: true}, count: 1}}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: default}
spec: {template: {spec: {nodeClassRef: {group: example.com, kind: NodeClass, name: default}}}}
---
apiVersion: v1
kind: Pod
metadata: {name: web}
spec: {containers: [{name: web, image: web}]}
