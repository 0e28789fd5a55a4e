# Steps that wait for rest, and the objects of a file.
apiVersion: towtank/v1
kind: Scenario
spec:
  nodeGroups: [{name: pool}]
  steps:
    - {at: rest, apply: {file: applied/pod.yaml, namespace: shop}}
    - {at: rest, rollOut: {file: applied/pod.yaml, namespace: shop}}
    - {at: rest, expect: {pods: {namespace: shop, ready: true}, count: 1}}
