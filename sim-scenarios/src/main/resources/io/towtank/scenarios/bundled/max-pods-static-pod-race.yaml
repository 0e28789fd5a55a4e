# Reported as https://github.com/kubernetes/kubernetes/issues/106946
apiVersion: towtank/v1
kind: Scenario
metadata:
  name: max-pods-static-pod-race
spec:
  description: |
    A static pod arrives on a full node, and waiting pods fail OutOfpods (kubernetes#106946).
    The kubelet kills a pod to make room. The scheduler sees that gap before it sees the mirror pod,
    and fills it with pods that the kubelet must refuse. How many is a matter of the seed.
  seed: 1
  duration: 2m
  timing:
    mirrorPod: 55ms..75ms # Slow, as on the reporter's node. Usually it is as fast as the victim's status.
  nodeGroups:
    - name: node
      capacity: {cpu: "4", memory: 8Gi}
      kubelet: {maxPods: 3}
  behaviours:
    - {selector: app=busybox, stopAfter: never} # They ignore SIGTERM.
  steps:
    - {at: 10s, expect: {pods: {selector: app=busybox, phase: Running}, count: 2}}
    - {at: 10s, expect: {pods: {selector: app=busybox, phase: Pending}, count: 3}}
    - at: 10s
      addStaticPod:
        node: node-1
        pod:
          apiVersion: v1
          kind: Pod
          metadata: {name: static-web}
          spec:
            containers: [{name: web, image: nginx}]
    # These hold for every seed. To hunt for the race, add the invariant {pods: {reason: OutOfpods}, count: 0}.
    - {at: 2m, expect: {pods: {reason: Preempting}, count: 1}}
    - {at: 2m, expect: {pods: {selector: app=busybox, phase: Running}, count: 1}}
    - {at: 2m, expect: {pods: {name: static-web-node-1, phase: Running}, count: 1}}
---
apiVersion: v1
kind: Pod
metadata: {name: kube-proxy, namespace: kube-system}
spec:
  nodeName: node-1
  priorityClassName: system-node-critical
  containers: [{name: kube-proxy, image: kube-proxy}]
---
apiVersion: v1
kind: PodList
items:
  - metadata: {name: busybox-1, labels: {app: busybox}}
    spec: &busybox
      restartPolicy: Never
      containers: [{name: busybox, image: busybox}]
  - {metadata: {name: busybox-2, labels: {app: busybox}}, spec: *busybox}
  - {metadata: {name: busybox-3, labels: {app: busybox}}, spec: *busybox}
  - {metadata: {name: busybox-4, labels: {app: busybox}}, spec: *busybox}
  - {metadata: {name: busybox-5, labels: {app: busybox}}, spec: *busybox}
