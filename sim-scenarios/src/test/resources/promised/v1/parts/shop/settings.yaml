apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
profiles:
  - schedulerName: default-scheduler
    pluginConfig: [{name: PodTopologySpread, args: {scaleupTimeout: 10m}}]
---
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
maxPods: 60
towtank: {hangAt: 1Ti, mirrorPodFirst: false, requireConfigMapsAndSecrets: false}
