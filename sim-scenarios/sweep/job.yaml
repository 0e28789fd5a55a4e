# Plays the scenario in the ConfigMap towtank-sweep in four shards. docs/exploring.md shows how to merge them.
apiVersion: batch/v1
kind: Job
metadata:
  name: towtank-sweep
spec:
  completionMode: Indexed
  completions: 4 # The N of --shard I/N below.
  parallelism: 4
  backoffLimitPerIndex: 1
  podFailurePolicy:
    rules:
      - action: Ignore # An evicted shard starts again.
        onPodConditions: [{type: DisruptionTarget}]
      - action: FailJob # Bad input, or a fault, would only come again.
        onExitCodes: {containerName: towtank, operator: In, values: [2, 3]}
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: towtank
          image: towtank:2.0.0 # Where you have pushed it.
          command: [sh, -c]
          args:
            # Status 1 says that a seed failed, which is a finding and no failure of the shard. A JVM that cannot
            # start exits with 1 too, but writes no result.
            - |
              result=`towtank explore "$SCENARIO" --seeds "$SEEDS" --shard "$JOB_COMPLETION_INDEX/4" -o json`
              status=$?
              printf '%s\n' "$result"
              case $status$result in 1'{'*) ;; *) exit $status ;; esac
          env:
            - {name: SCENARIO, value: /scenario/scenario.yaml}
            - {name: SEEDS, value: 1..100000}
          resources:
            requests: {cpu: "2", memory: 2Gi}
            limits: {cpu: "2", memory: 2Gi} # The CPU limit is the number of threads.
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts: [{name: scenario, mountPath: /scenario, readOnly: true}]
      volumes:
        - {name: scenario, configMap: {name: towtank-sweep}}
