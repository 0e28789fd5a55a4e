# Reported as https://github.com/Azure/AKS/issues/1919
apiVersion: towtank/v1
kind: Scenario
metadata:
  name: rollout-waits-for-its-disk
spec:
  description: |
    A rolling update never ends, as its new pod waits for the old one's disk (AKS#1919).
    The new pod goes to another node, and the old one stays until the new one is Ready.
    The strategy Recreate cures it.
  duration: 15m
  nodeGroups:
    - {name: pool, size: 2}
  steps:
    - {at: 1m, patch: {target: deployment/wiki, strategic: {spec: {template: {spec: {containers: [{name: wiki, image: "wiki:2"}]}}}}}}
    - {at: end, expect: {events: {reason: FailedAttachVolume, message: Multi-Attach}, count: 1}}
    - {at: end, expect: {object: deployment/wiki, path: "status.conditions[type=Progressing].reason", equals: ProgressDeadlineExceeded}}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: disk}
provisioner: disk.example.com
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  storageClassName: disk
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 10Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: wiki}
spec:
  strategy: {type: RollingUpdate}
  selector: {matchLabels: {app: wiki}}
  template:
    metadata: {labels: {app: wiki}}
    spec:
      containers: [{name: wiki, image: "wiki:1", resources: {requests: {cpu: 1, memory: 2Gi}}}]
      volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
