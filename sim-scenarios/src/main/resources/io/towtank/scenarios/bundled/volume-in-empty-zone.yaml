# Reported as https://github.com/kubernetes/autoscaler/issues/1431
apiVersion: towtank/v1
kind: Scenario
metadata:
  name: volume-in-empty-zone
spec:
  description: |
    A pod's volume lies in the one zone where its group has no node, and it never starts (autoscaler#1431).
    The autoscaler takes a new node to be like one that the group has, and so in the wrong zone.
    A group for each zone cures it.
  duration: 1h
  autoscaler: {}
  nodeGroups:
    - {name: pool, minSize: 2, maxSize: 6, zones: [a, b, c]}
  steps:
    - {at: end, expect: {events: {reason: NotTriggerScaleUp, message: "PersistentVolume's node affinity"}, count: {min: 1}}}
    - {at: end, expect: {pods: {name: db, reason: Unschedulable}, count: 1}}
  invariants:
    - {nodes: {}, count: 2}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: disk}
spec:
  capacity: {storage: 10Gi}
  accessModes: [ReadWriteOnce]
  csi: {driver: disk.example.com, volumeHandle: disk}
  nodeAffinity:
    required:
      nodeSelectorTerms:
        - matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [c]}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  volumeName: disk
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 10Gi}}
---
apiVersion: v1
kind: Pod
metadata: {name: db}
spec:
  containers: [{name: db, image: "db:1"}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
