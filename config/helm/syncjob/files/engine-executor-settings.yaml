# Generated from config/engine-executor/settings by `make generate`. Do not edit.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: syncjob-engine-settings
rules:
- apiGroups:
  - ""
  resources:
  - configmaps
  - secrets
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: syncjob-engine-settings
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: syncjob-engine-settings
subjects:
- kind: ServiceAccount
  name: syncjob-controller
