apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      nodeSelector: {size: small}
      containers: [{name: app, image: "web:1", resources: {requests: {cpu: "3"}}}]
