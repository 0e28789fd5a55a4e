# After the descheduler's user guide: https://github.com/kubernetes-sigs/descheduler/blob/master/docs/user-guide.md
apiVersion: towtank/v1
kind: Scenario
metadata:
  name: consolidate
spec:
  description: |
    The descheduler packs a fragmented cluster, and the autoscaler takes the empty nodes away.
    When a batch ends, four nodes are left with one small pod each. HighNodeUtilization evicts those, and MostAllocated
    scoring sends them to the fullest node. The autoscaler's threshold is so low that by itself it would drain none.
  duration: 30m
  descheduler: {interval: 5m}
  autoscaler:
    flags: {scale-down-utilization-threshold: 0.05}
  nodeGroups:
    - {name: pool, size: 5, minSize: 1, maxSize: 5, allocatable: {cpu: "8", memory: 16Gi}, price: 0.38}
  steps:
    - {at: 10s, scale: {target: deployment/web, replicas: 7}}
    - {at: 2m, scale: {target: deployment/batch, replicas: 0}}
    - {at: 4m, expect: {skew: {selector: app=web, topologyKey: kubernetes.io/hostname}, min: 2, max: 2}} # 3/1/1/1/1
    - {at: 6m, expect: {skew: {selector: app=web, topologyKey: kubernetes.io/hostname}, min: 7}} # 7/0/0/0/0
    - {at: end, expect: {nodes: {}, count: 1}}
    - {at: end, expect: {pods: {selector: app=web, ready: true}, count: 7}}
---
apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
profiles:
  - schedulerName: default-scheduler
    pluginConfig:
      - {name: NodeResourcesFit, args: {scoringStrategy: {type: MostAllocated}}}
      - {name: PodTopologySpread, args: {defaultingType: List}} # The built-in spread would undo the packing.
---
apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
profiles:
  - name: default
    pluginConfig:
      - name: HighNodeUtilization
        args: {thresholds: {memory: 20}}
    plugins:
      balance:
        enabled: [HighNodeUtilization]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: batch
spec:
  replicas: 4
  selector:
    matchLabels: {app: batch}
  template:
    metadata:
      labels: {app: batch}
    spec:
      containers:
        - {name: batch, image: "batch:1", resources: {requests: {cpu: 6500m, memory: 13Gi}}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 0
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - {name: web, image: "web:1", resources: {requests: {cpu: "1", memory: 2Gi}}}
