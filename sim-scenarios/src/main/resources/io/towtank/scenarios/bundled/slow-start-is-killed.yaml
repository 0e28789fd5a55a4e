# Reported in https://github.com/treeverse/charts/issues/143
apiVersion: towtank/v1
kind: Scenario
metadata:
  name: slow-start-is-killed
spec:
  description: >-
    An app needs a minute to start, and its liveness probe gives it 30 s: it is killed again and again, and never serves
    (treeverse/charts#143). A startup probe that allows for the minute cures it.
  duration: 10m
  nodeGroups:
    - {name: node, size: 2}
  behaviours:
    - {selector: app=api, readyAfter: 60s}
  steps:
    - {at: end, expect: {events: {reason: Killing, message: failed liveness probe}, count: {min: 10}}}
  invariants:
    - {pods: {selector: app=api, ready: true}, count: 0}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
spec:
  replicas: 2
  selector:
    matchLabels: {app: api}
  template:
    metadata:
      labels: {app: api}
    spec:
      containers:
        - name: api
          image: api:1
          livenessProbe: {httpGet: {path: /health, port: 8000}}
          readinessProbe: {httpGet: {path: /health, port: 8000}}
