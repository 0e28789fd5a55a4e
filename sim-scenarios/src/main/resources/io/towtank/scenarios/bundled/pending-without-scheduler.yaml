apiVersion: towtank/v1
kind: Scenario
metadata:
  name: pending-without-scheduler
spec:
  description: >-
    Without a scheduler, a pod stays Pending with no node and no event.
    One that names its node runs all the same. Once the scheduler starts, pods are placed at once.
  components: [kubelet, controllers]
  nodeGroups:
    - {name: node, size: 1, allocatable: {cpu: "2", memory: 4Gi, pods: "110"}}
  steps:
    - {at: 5m, expect: {pods: {name: first, phase: Pending, node: ""}, count: 1}}
    - {at: 5m, expect: {events: {kind: Pod, name: first}, count: 0}}
    - {at: 5m, expect: {pods: {name: pinned, phase: Running}, count: 1}}
    - {at: 5m, startComponent: scheduler}
    - {at: 5m10s, expect: {events: {reason: Scheduled, name: first}, count: 1}}
    - {at: 5m10s, expect: {pods: {name: first, phase: Running}, count: 1}}
    - at: 6m
      apply:
        apiVersion: v1
        kind: Pod
        metadata: {name: second}
        spec:
          containers: [{name: web, image: nginx}]
    - {at: 6m10s, expect: {pods: {name: second, phase: Running}, count: 1}}
  invariants:
    - {events: {reason: Scheduled, name: pinned}, count: 0}
---
apiVersion: v1
kind: Pod
metadata:
  name: first
spec:
  containers: [{name: web, image: nginx}]
---
apiVersion: v1
kind: Pod
metadata:
  name: pinned
spec:
  nodeName: node-1
  containers: [{name: web, image: nginx}]
