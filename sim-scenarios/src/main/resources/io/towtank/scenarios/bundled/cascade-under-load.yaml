apiVersion: towtank/v1
kind: Scenario
metadata:
  name: cascade-under-load
spec:
  description: |
    One of three replicas is lost, the other two take its load, miss their liveness probes, and die in turn.
    Each is overloaded again as soon as it is back, until the lost pod is replaced, six minutes later.
    A fourth replica prevents it.
  duration: 20m
  nodeGroups:
    - {name: pool, size: 4}
  behaviours:
    - {selector: app=api, totalCpu: 2700m, overloadAt: 1.25, readyAfter: 15s}
  steps:
    - {at: 5m, expect: {events: {reason: Killing}, count: 0}} # Three pods get 900m each, within their limit.
    - {at: 5m, failNode: pool-1}
    - {at: 7m, expect: {events: {reason: Killing, message: failed liveness probe}, count: {min: 2}}}
    - {at: end, expect: {events: {reason: Killing, message: failed liveness probe}, count: {min: 8}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  replicas: 3
  selector:
    matchLabels: {app: api}
  template:
    metadata:
      labels: {app: api}
    spec:
      affinity: # One pod starts on the node that fails, on every seed.
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 1
              preference: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [pool-1]}]}
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: api}}}
      containers:
        - name: api
          image: "api:1"
          resources: {limits: {cpu: "1", memory: 1Gi}}
          livenessProbe: {httpGet: {path: /health, port: 8080}, initialDelaySeconds: 20}
