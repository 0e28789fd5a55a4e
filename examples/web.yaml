# A change to cluster.yaml with a typo: it requests 500 CPUs, and not 500m.
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: "web:2", resources: {requests: {cpu: 500, memory: 1Gi}}}]
