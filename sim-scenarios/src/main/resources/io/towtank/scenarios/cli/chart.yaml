# What a Helm chart usually holds, for Rehearsal. The definition's schema and rule each load a library.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: monitors.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Monitor, plural: monitors}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [ports]
              x-kubernetes-validations:
                - rule: "!has(self.scheme) || self.ports.all(port, port.matches('^[a-z]+$')) && size(self.ports) > 0"
              properties:
                scheme: {type: string, enum: [http, https], default: http}
                ports: {type: array, maxItems: 9, items: {type: string, pattern: "^[a-z]+$", minLength: 1}}
---
{apiVersion: example.com/v1, kind: Monitor, metadata: {name: api}, spec: {ports: [http]}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: api}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: api}, data: {mode: fast}}
---
{apiVersion: v1, kind: Secret, metadata: {name: api}, stringData: {name: api}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: api}
rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: api}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: api}
subjects: [{kind: ServiceAccount, name: api}]
---
{apiVersion: v1, kind: Service, metadata: {name: api}, spec: {selector: {app: api}, ports: [{name: http, port: 80}]}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: api}
spec: {maxUnavailable: 1, selector: {matchLabels: {app: api}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  replicas: 2
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec:
      serviceAccountName: api
      securityContext: {runAsNonRoot: true}
      volumes: [{name: config, configMap: {name: api}}]
      containers:
        - name: main
          image: "api:1"
          env: [{name: NAME, valueFrom: {secretKeyRef: {name: api, key: name}}}]
          volumeMounts: [{name: config, mountPath: /config}]
          readinessProbe: {httpGet: {path: /, port: 80}}
          resources: {requests: {cpu: "3"}}
