apiVersion: towtank/v1
kind: Scenario
spec:
  invariants: [{downtime: all, max: 0s}]
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {selector: {app: wbe}, ports: [{port: 80}]}
