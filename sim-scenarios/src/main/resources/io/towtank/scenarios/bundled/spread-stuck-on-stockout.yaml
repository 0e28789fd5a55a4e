# The motive of KEP-3990: https://github.com/kubernetes/enhancements/issues/3990
apiVersion: towtank/v1
kind: Scenario
metadata:
  name: spread-stuck-on-stockout
spec:
  description: |
    One zone is full and out of stock, and a hard zone spread keeps seven of nine replicas waiting (KEP-3990).
    The other zones have room for all, but may not get more than one pod ahead. See spread-falls-back for the cure.
  duration: 30m
  autoscaler: {}
  nodeGroups:
    - {name: zone-a, minSize: 1, maxSize: 5, zones: [a]}
    - {name: zone-b, minSize: 1, maxSize: 5, zones: [b]}
    - {name: zone-c, minSize: 1, maxSize: 5, zones: [c]}
  steps:
    - {at: 0s, stockout: {zone: c}}
    - {at: 1m, expect: {events: {reason: FailedToScaleUpGroup, message: zone-c}, count: 1}}
    - {at: 1m, expect: {events: {reason: NotTriggerScaleUp, message: in backoff after failed scale-up}, count: 7}}
    - {at: end, expect: {pods: {selector: app=web, ready: true}, count: 2}}
    - {at: end, expect: {pods: {selector: app=web, reason: Unschedulable}, count: 7}}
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
          labelSelector:
            matchLabels: {app: web}
      containers:
        - {name: web, image: "web:1", resources: {requests: {cpu: 500m, memory: 512Mi}}}
