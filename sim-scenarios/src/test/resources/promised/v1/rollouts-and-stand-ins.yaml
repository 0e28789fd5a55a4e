apiVersion: towtank/v1
kind: Scenario
spec:
  nodeGroups: [{name: pool, size: 3}]
  components: [scheduler, kubelet, controllers, argo-rollouts, stand-ins]
  standIns:
    - {kind: Database.example.com, like: StatefulSet}
    - {kind: Cache.example.com, like: Deployment, replicas: spec.size, resources: spec.resources, template: spec.pod}
  steps:
    - {at: 1m, patch: {target: rollout/web, merge: {spec: {template: {metadata: {labels: {rel: two}}}}}}}
    - {at: 2m, abort: {target: rollout, namespace: default, selector: app=web, pick: 1}}
    - {at: 3m, retry: {target: rollout, namespace: default, selector: app=web, pick: 1}}
    - {at: 4m, promote: {target: rollout, namespace: default, selector: app=web, pick: 1}}
    - {at: 5m, promote: {target: rollout/web, full: true}}
    - {at: 6m, expect: {pods: {selector: rel=two, ready: true}, count: 2}}
    - {at: 6m, expect: {readyPods: cache/sessions, min: 2}}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web, labels: {app: web}}
spec:
  replicas: 2
  strategy: {canary: {steps: [{setWeight: 50}, {pause: {}}, {pause: {}}]}}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: c, image: web}]}
---
apiVersion: example.com/v1
kind: Cache
metadata: {name: sessions}
spec:
  size: 2
  resources: {requests: {cpu: 100m}}
  pod: {spec: {containers: [{name: c, image: cache}]}}
