apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop, labels: {app: web}}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      nodeSelector: {role: main}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: DoNotSchedule
          labelSelector: {matchLabels: {app: web}}
          fallbackCriteria: [NodeProvisioningFailed, ScaleUpFailed, PreemptionFailed]
      containers: [{name: app, image: "web:1", resources: {requests: {cpu: 100m, memory: 128Mi}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: cache, namespace: shop, labels: {app: cache}}
spec:
  replicas: 1
  selector: {matchLabels: {app: cache}}
  template:
    metadata: {labels: {app: cache}}
    spec:
      nodeSelector: {role: main}
      containers: [{name: app, image: "cache:1", resources: {requests: {cpu: 100m, memory: 128Mi}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: report, namespace: shop, labels: {app: report}}
spec:
  replicas: 0
  selector: {matchLabels: {app: report}}
  template:
    metadata: {labels: {app: report}}
    spec:
      nodeSelector: {role: burst}
      containers: [{name: app, image: "report:1", resources: {requests: {cpu: 100m, memory: 128Mi}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: legacy, namespace: shop, labels: {app: legacy}}
spec:
  replicas: 1
  selector: {matchLabels: {app: legacy}}
  template:
    metadata: {labels: {app: legacy}}
    spec:
      nodeSelector: {role: old}
      containers: [{name: app, image: "legacy:1", resources: {requests: {cpu: 100m, memory: 128Mi}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: retired, namespace: shop, labels: {app: retired}}
spec:
  replicas: 0
  selector: {matchLabels: {app: retired}}
  template:
    metadata: {labels: {app: retired}}
    spec:
      nodeSelector: {role: main}
      containers: [{name: app, image: "retired:1", resources: {requests: {cpu: 100m, memory: 128Mi}}}]
