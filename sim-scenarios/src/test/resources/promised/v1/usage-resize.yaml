apiVersion: towtank/v1
kind: Scenario
spec:
  duration: 2m
  nodeGroups: [{name: pool, size: 1}]
  behaviours: [{selector: app=web, overloadAt: 2}]
  steps:
    - {at: 5s, behaviours: {selector: app=web, overloadAt: never}}
    - {at: 10s, resize: {target: pod/web, namespace: default, container: c, resources: {requests: {cpu: 1}}}}
    - {at: 20s, resize: {target: pod, selector: app=web, pick: 1, resources: {limits: {cpu: 3}}}}
    - {at: end, expect: {object: pod/web, path: "status.containerStatuses[0].resources.limits.cpu", equals: "3"}}
---
apiVersion: v1
kind: Pod
metadata: {name: web, labels: {app: web}, annotations: {towtank/overload-at: "1.5"}}
spec: {containers: [{name: c, image: "c:1", resources: {requests: {cpu: 500m}, limits: {cpu: 2}}}]}
