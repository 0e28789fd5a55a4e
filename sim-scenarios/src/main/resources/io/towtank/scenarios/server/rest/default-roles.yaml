# The default roles and bindings of Kubernetes 1.34 that users bind to or rely on, as a real API server lists them.
- kind: ClusterRole
  metadata:
    name: admin
    labels: {kubernetes.io/bootstrapping: rbac-defaults}
  aggregationRule:
    clusterRoleSelectors:
    - matchLabels: {rbac.authorization.k8s.io/aggregate-to-admin: 'true'}
- kind: ClusterRole
  metadata:
    name: cluster-admin
    labels: {kubernetes.io/bootstrapping: rbac-defaults}
  rules:
  - verbs: ['*']
    apiGroups: ['*']
    resources: ['*']
  - verbs: ['*']
    nonResourceURLs: ['*']
- kind: ClusterRole
  metadata:
    name: edit
    labels: {kubernetes.io/bootstrapping: rbac-defaults, rbac.authorization.k8s.io/aggregate-to-admin: 'true'}
  aggregationRule:
    clusterRoleSelectors:
    - matchLabels: {rbac.authorization.k8s.io/aggregate-to-edit: 'true'}
- kind: ClusterRole
  metadata:
    name: system:aggregate-to-admin
    labels: {kubernetes.io/bootstrapping: rbac-defaults, rbac.authorization.k8s.io/aggregate-to-admin: 'true'}
  rules:
  - verbs: [create]
    apiGroups: [authorization.k8s.io]
    resources: [localsubjectaccessreviews]
  - verbs: [create, delete, deletecollection, get, list, patch, update, watch]
    apiGroups: [rbac.authorization.k8s.io]
    resources: [rolebindings, roles]
- kind: ClusterRole
  metadata:
    name: system:aggregate-to-edit
    labels: {kubernetes.io/bootstrapping: rbac-defaults, rbac.authorization.k8s.io/aggregate-to-edit: 'true'}
  rules:
  - verbs: [get, list, watch]
    apiGroups: ['']
    resources: [pods/attach, pods/exec, pods/portforward, pods/proxy, secrets, services/proxy]
  - verbs: [impersonate]
    apiGroups: ['']
    resources: [serviceaccounts]
  - verbs: [create, delete, deletecollection, patch, update]
    apiGroups: ['']
    resources: [pods, pods/attach, pods/exec, pods/portforward, pods/proxy]
  - verbs: [create]
    apiGroups: ['']
    resources: [pods/eviction]
  - verbs: [create, delete, deletecollection, patch, update]
    apiGroups: ['']
    resources: [configmaps, events, persistentvolumeclaims, replicationcontrollers, replicationcontrollers/scale,
      secrets, serviceaccounts, services, services/proxy]
  - verbs: [create]
    apiGroups: ['']
    resources: [serviceaccounts/token]
  - verbs: [create, delete, deletecollection, patch, update]
    apiGroups: [apps]
    resources: [daemonsets, deployments, deployments/rollback, deployments/scale, replicasets, replicasets/scale,
      statefulsets, statefulsets/scale]
  - verbs: [create, delete, deletecollection, patch, update]
    apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
  - verbs: [create, delete, deletecollection, patch, update]
    apiGroups: [batch]
    resources: [cronjobs, jobs]
  - verbs: [create, delete, deletecollection, patch, update]
    apiGroups: [extensions]
    resources: [daemonsets, deployments, deployments/rollback, deployments/scale, ingresses, networkpolicies, replicasets,
      replicasets/scale, replicationcontrollers/scale]
  - verbs: [create, delete, deletecollection, patch, update]
    apiGroups: [policy]
    resources: [poddisruptionbudgets]
  - verbs: [create, delete, deletecollection, patch, update]
    apiGroups: [networking.k8s.io]
    resources: [ingresses, networkpolicies]
  - verbs: [create, delete, deletecollection, get, list, patch, update, watch]
    apiGroups: [coordination.k8s.io]
    resources: [leases]
  - verbs: [create, delete, deletecollection, patch, update]
    apiGroups: [resource.k8s.io]
    resources: [resourceclaims, resourceclaimtemplates]
- kind: ClusterRole
  metadata:
    name: system:aggregate-to-view
    labels: {kubernetes.io/bootstrapping: rbac-defaults, rbac.authorization.k8s.io/aggregate-to-view: 'true'}
  rules:
  - verbs: [get, list, watch]
    apiGroups: ['']
    resources: [configmaps, endpoints, persistentvolumeclaims, persistentvolumeclaims/status, pods, replicationcontrollers,
      replicationcontrollers/scale, serviceaccounts, services, services/status]
  - verbs: [get, list, watch]
    apiGroups: ['']
    resources: [bindings, events, limitranges, namespaces/status, pods/log, pods/status, replicationcontrollers/status,
      resourcequotas, resourcequotas/status]
  - verbs: [get, list, watch]
    apiGroups: ['']
    resources: [namespaces]
  - verbs: [get, list, watch]
    apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
  - verbs: [get, list, watch]
    apiGroups: [apps]
    resources: [controllerrevisions, daemonsets, daemonsets/status, deployments, deployments/scale, deployments/status,
      replicasets, replicasets/scale, replicasets/status, statefulsets, statefulsets/scale, statefulsets/status]
  - verbs: [get, list, watch]
    apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers, horizontalpodautoscalers/status]
  - verbs: [get, list, watch]
    apiGroups: [batch]
    resources: [cronjobs, cronjobs/status, jobs, jobs/status]
  - verbs: [get, list, watch]
    apiGroups: [extensions]
    resources: [daemonsets, daemonsets/status, deployments, deployments/scale, deployments/status, ingresses, ingresses/status,
      networkpolicies, replicasets, replicasets/scale, replicasets/status, replicationcontrollers/scale]
  - verbs: [get, list, watch]
    apiGroups: [policy]
    resources: [poddisruptionbudgets, poddisruptionbudgets/status]
  - verbs: [get, list, watch]
    apiGroups: [networking.k8s.io]
    resources: [ingresses, ingresses/status, networkpolicies]
  - verbs: [get, list, watch]
    apiGroups: [resource.k8s.io]
    resources: [resourceclaims, resourceclaims/status, resourceclaimtemplates]
- kind: ClusterRole
  metadata:
    name: system:auth-delegator
    labels: {kubernetes.io/bootstrapping: rbac-defaults}
  rules:
  - verbs: [create]
    apiGroups: [authentication.k8s.io]
    resources: [tokenreviews]
  - verbs: [create]
    apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
- kind: ClusterRole
  metadata:
    name: system:basic-user
    labels: {kubernetes.io/bootstrapping: rbac-defaults}
  rules:
  - verbs: [create]
    apiGroups: [authorization.k8s.io]
    resources: [selfsubjectaccessreviews, selfsubjectrulesreviews]
  - verbs: [create]
    apiGroups: [authentication.k8s.io]
    resources: [selfsubjectreviews]
- kind: ClusterRole
  metadata:
    name: system:discovery
    labels: {kubernetes.io/bootstrapping: rbac-defaults}
  rules:
  - verbs: [get]
    nonResourceURLs: [/api, /api/*, /apis, /apis/*, /healthz, /livez, /openapi, /openapi/*, /readyz, /version, /version/]
- kind: ClusterRole
  metadata:
    name: view
    labels: {kubernetes.io/bootstrapping: rbac-defaults, rbac.authorization.k8s.io/aggregate-to-edit: 'true'}
  aggregationRule:
    clusterRoleSelectors:
    - matchLabels: {rbac.authorization.k8s.io/aggregate-to-view: 'true'}
- kind: ClusterRoleBinding
  metadata:
    name: cluster-admin
    labels: {kubernetes.io/bootstrapping: rbac-defaults}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
  subjects:
  - {kind: Group, apiGroup: rbac.authorization.k8s.io, name: 'system:masters'}
- kind: ClusterRoleBinding
  metadata:
    name: system:basic-user
    labels: {kubernetes.io/bootstrapping: rbac-defaults}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: 'system:basic-user'}
  subjects:
  - {kind: Group, apiGroup: rbac.authorization.k8s.io, name: 'system:authenticated'}
- kind: ClusterRoleBinding
  metadata:
    name: system:discovery
    labels: {kubernetes.io/bootstrapping: rbac-defaults}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: 'system:discovery'}
  subjects:
  - {kind: Group, apiGroup: rbac.authorization.k8s.io, name: 'system:authenticated'}
