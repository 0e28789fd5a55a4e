apiVersion: towtank/v1
kind: Scenario
spec:
  steps:
    - {when: {object: configmap/settings, namespace: default, exists: true}, delete: {target: configmap/settings}}
    - {at: 20s, expect: {object: configmap/settings, namespace: default, exists: false}}
  invariants:
    - {object: configmap/settings, namespace: default, exists: false, from: 15s}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}
