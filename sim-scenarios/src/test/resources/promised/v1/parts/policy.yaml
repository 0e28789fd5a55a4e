apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
profiles:
  - name: main
    pluginConfig: [{name: RemovePodsViolatingNodeTaints, args: {includedTaints: [retired]}}]
    plugins: {deschedule: {enabled: [RemovePodsViolatingNodeTaints]}}
