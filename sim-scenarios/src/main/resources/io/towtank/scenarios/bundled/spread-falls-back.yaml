# The proposal of KEP-3990, which no release has: https://github.com/kubernetes/enhancements/issues/3990
apiVersion: towtank/v1
kind: Scenario
metadata:
  name: spread-falls-back
spec:
  description: |
    With fallbackCriteria, all nine replicas of spread-stuck-on-stockout run (KEP-3990).
    The autoscaler tells the seven waiting pods that it has no option left, and their constraint then only scores.
  duration: 30m
  featureGates: {PodTopologySpreadFallbackMode: true}
  autoscaler: {}
  nodeGroups:
    - {name: zone-a, minSize: 1, maxSize: 5, zones: [a]}
    - {name: zone-b, minSize: 1, maxSize: 5, zones: [b]}
    - {name: zone-c, minSize: 1, maxSize: 5, zones: [c]}
  steps:
    - {at: 0s, stockout: {zone: c}}
    - {at: 1m, expect: {events: {reason: FailedToScaleUpGroup, message: zone-c}, count: 1}}
    - {at: 1m, expect: {pods: {selector: app=web, ready: true}, count: 9}}
    - {at: end, expect: {skew: {selector: app=web, topologyKey: topology.kubernetes.io/zone}, min: 4, max: 5}}
  invariants:
    - {nodes: {}, count: 3}
---
apiVersion: v1
kind: Pod
metadata: {name: tenant}
spec:
  nodeName: zone-c-1
  containers: [{name: tenant, image: "tenant:1", resources: {requests: {cpu: "4"}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 9
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: DoNotSchedule
          fallbackCriteria: [NodeProvisioningFailed]
          labelSelector:
            matchLabels: {app: web}
      containers:
        - {name: web, image: "web:1", resources: {requests: {cpu: 500m, memory: 512Mi}}}
