apiVersion: towtank/v1
kind: Scenario
spec:
  timing:
    volumeAttachment: 2s..5s
  controllers:
    flags: {disable-force-detach-on-timeout: true}
  nodeGroups: [{name: pool, size: 1}]
  invariants: [{nodes: {}, count: 1}]
