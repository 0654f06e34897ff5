# The account that applies manifests in the controller's own cluster. No pod runs as it.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: syncjob-applier
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: syncjob-applier
rules:
  # The verbs are listed, because `*` would include `control`, by which admission knows the controller.
  - apiGroups: ["*"]
    resources: ["*"]
    verbs: [get, list, create, update, patch, delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [roles, clusterroles]
    verbs: [bind, escalate]
  # For Argo CD's application.sync.impersonation.enabled.
  - apiGroups: [""]
    resources: [serviceaccounts]
    verbs: [impersonate]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: syncjob-applier
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: syncjob-applier
subjects:
  - kind: ServiceAccount
    name: syncjob-applier
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: syncjob-applier-token
rules:
  - apiGroups: [""]
    resources: [serviceaccounts/token]
    resourceNames: [syncjob-applier]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: syncjob-applier-token
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: syncjob-applier-token
subjects:
  - kind: ServiceAccount
    name: syncjob-controller
