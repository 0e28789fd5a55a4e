apiVersion: towtank/v1
kind: Scenario
metadata:
  name: rare-race
spec:
  description: The max-pods race, on a node whose mirror pods are nearly always early enough.
  components: [scheduler, kubelet]
  timing:
    mirrorPod: 5ms..15ms
  nodeGroups:
    - {name: node, kubelet: {maxPods: 1}}
  steps:
    - at: 10s
      addStaticPod:
        node: node-1
        pod: {apiVersion: v1, kind: Pod, metadata: {name: static}, spec: {containers: [{name: c, image: c}]}}
  invariants: [no-rejections]
---
apiVersion: v1
kind: PodList
items:
  - {metadata: {name: running}, spec: {nodeName: node-1, containers: [{name: c, image: c}]}}
  - {metadata: {name: waiting}, spec: {containers: [{name: c, image: c}]}}
