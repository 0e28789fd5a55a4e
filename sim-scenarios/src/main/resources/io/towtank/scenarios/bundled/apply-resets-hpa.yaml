# Reported in https://github.com/kubernetes/kubernetes/issues/66385
apiVersion: towtank/v1
kind: Scenario
metadata:
  name: apply-resets-hpa
spec:
  description: >-
    Applying a manifest that says replicas 1 deletes four of the five pods that an autoscaler holds (kubernetes#66385).
    They return only after the autoscaler's next pass. A manifest that has never had replicas cures it.
  nodeGroups:
    - {name: node, size: 2, allocatable: {cpu: "4", memory: 8Gi, pods: "110"}}
  behaviours:
    - {selector: app=web, cpu: 100m}
  steps:
    - {at: 2m, expect: {pods: {selector: app=web, ready: true}, count: 5}}
    - at: 2m2s
      apply:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: web
        spec:
          replicas: 1
          selector:
            matchLabels: {app: web}
          template:
            metadata:
              labels: {app: web}
            spec:
              containers:
                - name: web
                  image: web:1
                  resources:
                    requests: {cpu: 500m, memory: 256Mi}
    - {at: 2m10s, expect: {object: deployment/web, path: spec.replicas, equals: 1}}
    - {at: 2m10s, expect: {pods: {selector: app=web, ready: true}, count: 1}}
    - {at: 2m30s, expect: {events: {reason: SuccessfulRescale, message: below Spec.MinReplicas}, count: 2}}
    - {at: 2m30s, expect: {pods: {selector: app=web, ready: true}, count: 5}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: web
          image: web:1
          resources:
            requests: {cpu: 500m, memory: 256Mi}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: web
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 5
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
