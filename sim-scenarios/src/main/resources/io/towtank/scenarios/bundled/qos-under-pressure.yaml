apiVersion: towtank/v1
kind: Scenario
metadata:
  name: qos-under-pressure
spec:
  description: |
    Pods without requests fill a node that runs out of memory, and are the first to be evicted.
    Requests take all of the node, yet the scheduler adds two BestEffort pods, which to it have no size.
    The kubelet evicts by use above the request: first those two, then the Burstable pod. The Guaranteed one stays.
  duration: 40m
  nodeGroups:
    - {name: node, allocatable: {cpu: "4", memory: 8Gi}}
  behaviours:
    - {selector: qos=guaranteed, memory: 4Gi}
    - {selector: qos=burstable, memory: "0s=1Gi,30m=4608Mi"}
    - {selector: qos=best-effort, memory: 1Gi}
    - {stopAfter: never} # A pod that exits 0 when it is evicted would end as Succeeded, without the reason.
  steps:
    - {at: 1m, expect: {pods: {phase: Running}, count: 4}}
    - when: {object: node/node-1, path: "status.conditions[type=MemoryPressure].status", equals: "True"}
      apply:
        apiVersion: v1
        kind: Pod
        metadata: {name: latecomer}
        spec:
          nodeName: node-1
          containers: [{name: app, image: app}]
    - {at: 10m, expect: {pods: {selector: qos=best-effort, reason: Evicted}, count: 1}}
    # Under pressure the kubelet refuses a further BestEffort pod, and the node is tainted against more.
    - {at: 10m, expect: {pods: {name: latecomer, reason: Evicted}, count: 1}}
    - {at: 10m, expect: {object: node/node-1, path: "spec.taints[0].key", equals: node.kubernetes.io/memory-pressure}}
    - {at: 20m, expect: {pods: {selector: qos=best-effort, reason: Evicted}, count: 2}}
    - {at: 20m, expect: {pods: {selector: qos=burstable, ready: true}, count: 1}}
    - {at: 30m, expect: {pods: {selector: qos=burstable, reason: Evicted}, count: 1}}
    - {at: 40m, expect: {object: node/node-1, path: "status.conditions[type=MemoryPressure].status", equals: "False"}}
  invariants:
    - {from: 10s, pods: {selector: qos=guaranteed, ready: true}, count: 1}
---
apiVersion: v1
kind: PodList
items:
  - metadata: {name: guaranteed, labels: {qos: guaranteed}}
    spec:
      containers: [{name: app, image: app, resources: {limits: {cpu: "2", memory: 4Gi}}}]
  - metadata: {name: burstable, labels: {qos: burstable}}
    spec:
      containers: [{name: app, image: app, resources: {requests: {cpu: "2", memory: 4Gi}}}]
  - metadata: {name: best-effort-1, labels: {qos: best-effort}}
    spec: &sizeless
      containers: [{name: app, image: app}]
  - {metadata: {name: best-effort-2, labels: {qos: best-effort}}, spec: *sizeless}
