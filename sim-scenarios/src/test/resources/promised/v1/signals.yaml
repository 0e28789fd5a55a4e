apiVersion: towtank/v1
kind: Scenario
spec:
  kubernetes: "1.36"
  nodeGroups: [{name: pool}]
  autoscaler: {flags: {frequent-loops-enabled: false}}
  components: [scheduler, kubelet, controllers, keda]
  signals:
    flat: 5
    daily: {curve: "0s=1,12h=9,24h=1", repeat: 24h}
    waiting: {csv: parts/queue.csv, at: "${Time}", value: "${Waiting}", decimalMark: ".", repeat: 24h}
  duration: 15m
  steps: [{at: end, expect: {pods: {}, count: 4}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c, image: c}]}}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web}
spec:
  scaleTargetRef: {name: web}
  triggers: [{type: kafka, name: waiting}]
